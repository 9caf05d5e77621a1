"""Choices and best-worst tasks, with a row per option or a row per task."""
