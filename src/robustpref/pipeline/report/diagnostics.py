"""How the samplers behaved, and what each stage cost."""

from collections.abc import Mapping

import pandas as pd


def sampler_table(chains: pd.DataFrame) -> pd.DataFrame:
    keys = ["dataset", "protocol", "n_preferences", "method"]
    return chains.groupby(keys, dropna=False, sort=False, as_index=False).agg(
        chains=("acceptance_rate", "size"),
        stuck=("acceptance_rate", lambda rates: (rates == 0).sum()),
        least_acceptance=("acceptance_rate", "min"),
        median_acceptance=("acceptance_rate", "median"),
        median_candidates=("n_candidates", "median"),
        median_selected=("n_selected", "median"),
        empty=("n_selected", lambda sizes: (sizes == 0).sum()),
    )


def stage_costs(costs: pd.DataFrame, summaries: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """From a row per stage file, and each summary's usage by its name."""
    once = [{"half": "summary", "stage": name, **usage} for name, usage in summaries.items()]
    jobs = pd.concat([costs, pd.DataFrame(once)])
    table = jobs.groupby(["half", "stage"], sort=False, as_index=False).agg(
        jobs=("stage", "size"),
        CPU_seconds=("cpu_seconds", "sum"),
        of_which_starting=("start_up_seconds", "sum"),
        longest_job=("cpu_seconds", "max"),
        peak_MB=("memory_mb", "max"),
        cached_MB=("bytes", lambda sizes: sizes.sum(min_count=1) / 1e6),
    )
    return table.round(2).round({"CPU_seconds": 1, "of_which_starting": 1, "longest_job": 1})
