"""For the stages that gather every block and write under fixed names in results/."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from robustpref.errors import exit_on_refusal
from robustpref.files import atomic_write, write_text
from robustpref.pipeline.job import Job
from robustpref.pipeline.store import provenance


def run_summary(summarise: Callable[[Job], None]) -> None:
    """Replace what this stage wrote for another config.

    The last output is a stamp whose name holds the key. Only one stamp per stage ever exists, so
    returning to an earlier config finds its stamp gone and runs the stage again.
    """
    job = Job.from_command_line()
    *outputs, stamp = job.outputs
    for earlier in stamp.parent.glob("*.json"):
        for name in json.loads(earlier.read_bytes())["files"]:
            Path(name).unlink(missing_ok=True)
        earlier.unlink()
    with exit_on_refusal():
        summarise(Job(job.settings, job.inputs, outputs))
    write_text(stamp, json.dumps({**provenance(), "files": list(map(str, outputs))}))


def by_block(inputs: Iterable[Path]) -> list[dict[str, Path]]:
    """Each block's files, by the name of their stage."""
    blocks: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in inputs:
        blocks[path.parent][path.stem.partition("-")[0]] = path
    return list(blocks.values())


def write_parquet(path: Path, frame: pd.DataFrame) -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    metadata = {**table.schema.metadata, b"robustpref": json.dumps(provenance())}
    with atomic_write(path) as stream:
        pq.write_table(table.replace_schema_metadata(metadata), stream)


def read_parquets(inputs: Iterable[Path]) -> dict[str, pd.DataFrame]:
    return {path.stem: pd.read_parquet(path) for path in inputs if path.suffix == ".parquet"}
