"""For the stages that gather every block and write under fixed names in results/."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from robustpref.core.files import write_text
from robustpref.pipeline.engine.job import Job, run_job
from robustpref.pipeline.engine.locks import writing_summary
from robustpref.pipeline.engine.store import provenance
from robustpref.pipeline.engine.usage import usage


def run_summary(summarise: Callable[[Job], list[str] | None]) -> None:
    """`summarise` may return warnings, which the run prints at its end.

    The last output is a stamp whose name holds the key. A run starts by removing other configs'
    stamps and files, so returning to an earlier config finds its stamp gone and runs this again.
    """

    def main(job: Job) -> None:
        *outputs, stamp = job.outputs
        with writing_summary():
            warnings = summarise(replace(job, outputs=outputs)) or []
            done = {"files": list(map(str, outputs)), "usage": usage(), "warnings": warnings}
            write_text(stamp, json.dumps(provenance() | done))

    run_job(main)


def by_block(inputs: Iterable[Path]) -> list[dict[str, Path]]:
    """Each block's files, by the name of their stage."""
    blocks: dict[Path, dict[str, Path]] = defaultdict(dict)
    for path in inputs:
        blocks[path.parent][path.stem.partition("-")[0]] = path
    return list(blocks.values())
