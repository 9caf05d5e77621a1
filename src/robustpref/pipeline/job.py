"""A script's side of a rule: its arguments, and the loop over a block's data sets."""

import json
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any, Self

from robustpref.errors import exit_on_refusal
from robustpref.pipeline.store import load, save


@dataclass(frozen=True)
class Job:
    settings: dict[str, Any]
    inputs: list[Path]
    outputs: list[Path]

    @classmethod
    def from_command_line(cls) -> Self:
        parser = ArgumentParser(fromfile_prefix_chars="@")  # A summary has thousands of inputs.
        parser.add_argument("settings", type=json.loads)
        parser.add_argument("--inputs", type=Path, nargs="*", default=[])
        parser.add_argument("--outputs", type=Path, nargs="+", required=True)
        return cls(**vars(parser.parse_args()))


def run_stage(compute: Callable[..., object]) -> None:
    """Call `compute` on each data set of a block, and save what it returns.

    Its positional parameters are read from the inputs, as the types that they declare. The first
    is the data set itself. An input with a single record serves them all. Its keyword parameters
    are the stage's settings.
    """
    job = Job.from_command_line()
    kinds = [
        p.annotation for p in signature(compute).parameters.values() if p.kind != p.KEYWORD_ONLY
    ]

    def results() -> Iterator[object]:
        columns = [load(path, kind) for path, kind in zip(job.inputs, kinds, strict=True)]
        columns = [c * len(columns[0]) if len(c) == 1 else c for c in columns]
        for records in zip(*columns, strict=True):
            try:
                yield compute(*records, **job.settings)
            except Exception as error:
                error.add_note(f"In the data set {records[0].coordinates}")
                raise

    with exit_on_refusal():
        save(job.outputs[0], results())
