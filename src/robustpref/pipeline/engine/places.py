"""The folders of a run, from the one in which it was started."""

RESULTS = "results"
CACHE = "results/cache"
CURRENT = "results/cache/current"  # The locks, and the stamps of the summaries in RESULTS.
LOGS = "results/logs"
EXPERIMENTS = "results/experiments"

# Within the folder of an experiment, which is RESULTS for the one without a name.
STAMPS = "cache/current"
NEEDS = "cache/current/needs.txt"  # The stage files that its last run used.
PARTIAL = "partial"
