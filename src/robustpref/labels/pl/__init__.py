"""The Plackett–Luce model: its distribution, its likelihood and its fit."""
