"""`sparse` and `additive`: a θ-additive utility with a posterior over its terms and weights."""
