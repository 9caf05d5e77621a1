"""What a fit gives: a class for each family of methods, behind one protocol."""
