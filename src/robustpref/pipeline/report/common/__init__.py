"""What all tables and figures share."""
