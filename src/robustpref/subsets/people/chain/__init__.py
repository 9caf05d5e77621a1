"""The hierarchical model's sampler."""

CALLS = ("../../bayes/chain",)  # Its compiled code uses the likelihood and the algebra there.
