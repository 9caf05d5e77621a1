"""`hierarchical`: a utility for each respondent, drawn from a population that is learned too."""
