"""One Markov chain over terms, weights and noise. Most of it is compiled."""
