"""Plackett–Luce models, precise and imprecise, leaderboards and label rankers."""
