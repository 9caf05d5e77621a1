"""Which terms a utility has: the degree, two posteriors over θ, and the simplest θ (§3.2, §3.3)."""
