"""Users' files in, typed data out."""
