"""Label rankers: from a row's features to a ranking, or to a part of one."""
