"""The pipeline's experiments as plain functions, and a scikit-learn estimator."""
