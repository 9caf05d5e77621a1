"""From a table to `Preferences`. A module per layout, and those that read the alternatives."""
