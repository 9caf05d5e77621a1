"""The summaries' tables on disk."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from robustpref.core.files import atomic_write
from robustpref.pipeline.engine.store import damaged, provenance


def write_parquet(
    path: Path, frame: pd.DataFrame, partial: str = "", warnings: Sequence[str] = ()
) -> None:
    """The warnings stay with the table, for a report that is redrawn without the cache."""
    frame = frame.assign(partial=True) if partial else frame
    table = pa.Table.from_pandas(frame, preserve_index=False)
    about = provenance() | {"warnings": warnings}
    metadata = {**table.schema.metadata, b"robustpref": json.dumps(about)}
    with atomic_write(path) as stream:
        pq.write_table(table.replace_schema_metadata(metadata), stream, write_page_checksum=True)


def read_parquet(path: Path) -> pd.DataFrame:
    content = pa.BufferReader(path.read_bytes())
    try:
        return pq.read_table(content, page_checksum_verification=True).to_pandas()
    except (OSError, ValueError):
        raise damaged(path) from None


def warnings_of(path: Path) -> list[str]:
    return list(json.loads(pq.read_schema(path).metadata[b"robustpref"]).get("warnings", []))


def read_parquets(inputs: Iterable[Path]) -> dict[str, pd.DataFrame]:
    return {path.stem: read_parquet(path) for path in inputs if path.suffix == ".parquet"}
