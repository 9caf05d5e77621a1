"""The subsets' tables and figures."""
