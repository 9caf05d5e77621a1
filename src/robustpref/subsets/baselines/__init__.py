"""Single linear utilities to compare against."""
