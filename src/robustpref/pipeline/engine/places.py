"""The folders of a run, from the one in which it was started."""

RESULTS = "results"
CACHE = "results/cache"
CURRENT = "results/cache/current"  # The summaries' stamps, and the locks.
LOGS = "results/logs"
PARTIAL = "results/partial"
