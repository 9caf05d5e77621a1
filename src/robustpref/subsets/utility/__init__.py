"""Utilities of subsets: terms, their weights, and the Gaussian process (§3.1 and §3.2)."""
