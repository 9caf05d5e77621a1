"""From a table to `Rankings`. A module per layout, and those that check the labels."""
