"""A leaderboard in words, its page, and its picture."""
