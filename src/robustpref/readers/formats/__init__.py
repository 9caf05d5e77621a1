"""From a file's bytes, or a DataFrame, to rows of text. A module per format."""
