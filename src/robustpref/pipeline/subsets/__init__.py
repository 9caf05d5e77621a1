"""The subsets half: its settings, its plan, and its tables of results."""
