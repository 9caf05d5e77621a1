"""What people read: a model's report, a leaderboard's page, and the style of figures."""
