"""What Snakemake is told about a stage: a script, its settings, and paths that hold its key."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from robustpref.pipeline.keys import code_key, digest

RESULTS = "results"
DATA = RESULTS + "/cache/{block}/data.npz"


@dataclass(frozen=True, eq=False)
class Stage:
    """Runs once per block, on its data and `inputs`. The data's key is in the block's name."""

    name: str
    script: Path
    settings: Mapping[str, Any]
    inputs: Sequence["Stage"] = ()

    @cached_property
    def output(self) -> str:
        key = digest(code_key(self.script), self.settings, [s.output for s in self.inputs])
        return f"{RESULTS}/cache/{{block}}/{self.name}-{key}.npz"

    def lineage(self) -> Iterator["Stage"]:
        """This stage, after all that it rests on."""
        for stage in self.inputs:
            yield from stage.lineage()
        yield self


@dataclass(frozen=True, eq=False)
class Summary:
    """Runs once, and writes under fixed names. Its key is in the name of its stamp."""

    name: str
    script: Path
    settings: Mapping[str, Any]
    inputs: Sequence[str]
    files: Sequence[str]

    @cached_property
    def outputs(self) -> list[str]:
        key = digest(code_key(self.script), self.settings, self.inputs, self.files)
        return [*self.files, f"{RESULTS}/cache/current/{self.name}/{key}.json"]


@dataclass(frozen=True)
class Block:
    """The data sets that one job handles: some replicates of a cell, or the folds of a file."""

    name: str
    settings: Mapping[str, Any]
    file: Path | None = None
