"""From a file's bytes, or a DataFrame, to batches of cells. Each format has one parser."""
