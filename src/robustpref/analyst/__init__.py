"""What an analyst needs beyond a model: its report, interviews, and an example to try."""
