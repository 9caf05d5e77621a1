"""The `robustpref` command."""
