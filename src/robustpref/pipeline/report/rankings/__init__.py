"""The rankings' tables and figures."""
