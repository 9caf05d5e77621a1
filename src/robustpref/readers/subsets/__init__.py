"""From a table to `Preferences`, with a module for each layout."""
