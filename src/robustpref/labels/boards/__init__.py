"""Leaderboards: strengths with intervals, and the pairs whose order is settled."""
