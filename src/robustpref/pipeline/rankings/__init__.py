"""The rankings half: its settings, its plan, and its table of results."""
