"""Sets of Plackett–Luce models, and the partial orders on which they agree."""
