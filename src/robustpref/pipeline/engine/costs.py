"""What each stage file cost to make, and which libraries made it."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from robustpref.pipeline.engine.places import CACHE
from robustpref.pipeline.engine.store import LIBRARIES, read_header

_USAGE = ["cpu_seconds", "start_up_seconds", "memory_mb"]


def costs(files: Iterable[Path]) -> pd.DataFrame:
    rows = [
        {
            "block": str(path.parent.relative_to(CACHE)),
            "stage": path.stem.partition("-")[0],
            "records": len(header["records"]),
            "bytes": path.stat().st_size,
            **header.get("usage", {}),
            **header["libraries"],
        }
        for path in files
        for header in [read_header(path)]
    ]
    columns = ["block", "stage", "records", "bytes", *_USAGE, *LIBRARIES]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(LIBRARIES, "string"))


def mixed_versions(frame: pd.DataFrame) -> list[str]:
    return [
        f"These results mix {name} {' and '.join(sorted(frame[name].dropna().unique()))}. "
        f"For one version throughout, delete {CACHE} and run again."
        for name in LIBRARIES
        if frame[name].nunique() > 1
    ]
