"""From a table and its layout to `Rankings`. Nothing here guesses."""
