"""Users' files in, typed data out. Of the three steps, only the second guesses.

bytes ──formats──▶ Table ──guess──▶ Layout ──subsets, rankings──▶ Preferences or Rankings
"""
