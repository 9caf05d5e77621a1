"""The tasks, folds and perturbations on which the rankers are measured."""
