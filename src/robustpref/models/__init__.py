"""What users fit and keep: `Model`, the estimators, interviews, and their stored files."""
