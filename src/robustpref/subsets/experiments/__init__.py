"""Data sets with known answers, and how a method is measured on them (§4)."""
