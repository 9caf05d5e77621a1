"""What a user can ask of a fitted model, beyond a verdict."""
