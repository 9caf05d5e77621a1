"""What was judged, and how: alternatives, their attributes, and blocks of judgements."""
