"""The folders of a run, from the one in which it was started."""

from pathlib import PurePath

RESULTS = "results"
CACHE = "results/cache"
CURRENT = "results/cache/current"  # The locks, and the stamps of the summaries in RESULTS.
IMPORTS = "results/cache/imports"  # What the users' code was seen to load.
LOGS = "results/logs"
EXPERIMENTS = "results/experiments"

# Within the folder of an experiment, which is RESULTS for the one without a name.
STAMPS = "cache/current"
NEEDS = "cache/current/needs.txt"  # The stage files that its last run used.
PARTIAL = "partial"
# The files that its last run was to write, by summary. It must outlive the cache.
WRITTEN = ".written.json"


def is_inside(name: str) -> bool:
    """For a path in a folder's own records, since the folder may come from someone else."""
    return not PurePath(name).is_absolute() and ".." not in PurePath(name).parts
