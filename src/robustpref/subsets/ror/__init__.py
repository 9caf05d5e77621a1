"""Robust ordinal regression: repair the preferences, then decide dominance (§2.2 and §3.4)."""
