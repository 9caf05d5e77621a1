"""From a table and its layout to `Preferences`. Nothing here guesses."""
