"""The rankings half of the workflow: its tasks, its blocks, its stages and its summaries."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from robustpref.pipeline import catalogue
from robustpref.pipeline.keys import code_key, digest
from robustpref.pipeline.rankings_settings import Condition, RankingsDataset, RankingsSettings
from robustpref.pipeline.stages import DATA, RESULTS, Block, Stage, Summary

TASK = RESULTS + "/cache/rankings/{task}/task.npz"
REPEATS_A_BLOCK = 5

# The slides' figures: a data set, and a perturbation of its training labels.
SLIDES = [
    ("bodyfat", Condition()),
    ("housing", Condition()),
    ("housing", Condition("missing", 0.6)),
    ("wisconsin", Condition()),
    ("wisconsin", Condition("swapped", 0.6)),
]


@dataclass(frozen=True)
class Source:
    """Where a task comes from. Its name holds its key, and starts with its script's name."""

    name: str
    settings: dict[str, Any]
    place: Path  # A user's file, or the folder for a benchmark's.
    credit: str


class RankingsPlan:
    def __init__(self, rankings: RankingsSettings, seed: int, data_dir: str, scripts: Path) -> None:
        self._rankings, self._seed, self._scripts = rankings, seed, scripts
        sources = [self._source(dataset, data_dir) for dataset in rankings.datasets]
        self.sources = {source.name: source for source in sources}
        self._stages = {method: self._chain(method) for method in rankings.methods}
        self.stages = [stage for chain in self._stages.values() for stage in chain]
        runs = [run for source in sources for run in self._runs(source)]
        self.blocks = {block.name: block for block, _ in runs}
        gathered = [
            pattern.format(block=block.name)
            for block, stages in runs
            for pattern in [DATA, *(stage.output for stage in stages)]
        ]
        self.summaries = self._summaries(gathered)

    def task_of(self, block: str) -> str:
        return TASK.format(task=block.split("/")[1])

    def check_files(self) -> None:
        """Read each new file now, so that a fault in it stops the run before any job starts."""
        for name, source in self.sources.items():
            if name.startswith("load") and not Path(TASK.format(task=name)).exists():
                from robustpref.pipeline.tasks import load_task  # Planning needs no NumPy.

                load_task(source.place, **source.settings)

    def _source(self, dataset: RankingsDataset, data_dir: str) -> Source:
        settings: dict[str, Any] = {"name": dataset.title}
        place = Path(data_dir).expanduser()
        if not dataset.listed:
            script, credit = "load", dataset.credit
            place, sha256 = dataset.locate(data_dir)
            settings |= {"sha256": sha256, "reading": dataset.reading}
        elif dataset.title in catalogue.DERIVED:
            script, credit = "derive", catalogue.DERIVED_CREDIT
        else:
            script, credit = "fetch", catalogue.BENCHMARK_CREDIT
            features, sha256 = catalogue.BENCHMARKS[dataset.title]
            settings |= {"sha256": sha256, "reading": {"layout": "orderings", "features": features}}
        key = digest(code_key(self._scripts / f"{script}.py"), settings)
        return Source(f"{script}-{dataset.slug}-{key}", settings, place, credit)

    def _chain(self, method: str) -> list[Stage]:
        """The method's fit, and then each way to abstain."""
        options = {"neighbours": self._rankings.neighbours} if method in ("nearest", "auto") else {}
        fit = Stage(f"fit_{method}", self._scripts / f"fit_{method}.py", options)
        cuts = [
            Stage(
                f"cut_{method}_{abstention}",
                self._scripts / f"cut_{abstention}.py",
                {"draws": self._rankings.draws} if abstention == "sampled" else {},
                [fit],
            )
            for abstention in self._rankings.abstentions
        ]
        return [fit, *cuts]

    def _runs(self, source: Source) -> Iterator[tuple[Block, list[Stage]]]:
        shared = {"seed": self._seed, "folds": self._rankings.folds}
        key = digest(code_key(self._scripts / "split.py"), shared)
        for condition, methods in self._rankings.runs().items():
            folder = "{}{}_share{}".format(*condition)
            stages = [stage for method in methods for stage in self._stages[method]]
            for start in range(0, self._rankings.repeats, REPEATS_A_BLOCK):
                stop = min(start + REPEATS_A_BLOCK, self._rankings.repeats)
                name = f"rankings/{source.name}/{folder}-{key}/{start}-{stop - 1}"
                settings = {**condition._asdict(), **shared, "start": start, "stop": stop}
                yield Block(name, settings), stages

    def _summaries(self, gathered: list[str]) -> list[Summary]:
        def summary(name: str, inputs: list[str], files: list[str], **settings: Any) -> Summary:
            paths = [f"{RESULTS}/{file}" for file in files]
            return Summary(
                f"rankings_{name}", self._scripts / f"{name}.py", settings, inputs, paths
            )

        rankings, runs = self._rankings, self._rankings.runs()
        levels = {"betas": rankings.betas, "thresholds": rankings.thresholds}
        metrics = summary("metrics", gathered, ["rankings/metrics.parquet"], **levels)
        tables = ["kendall_tau", *(["abstention"] if len(rankings.abstentions) > 1 else [])]
        figures = ["contour", *(f"tradeoff_{dataset.slug}" for dataset in rankings.datasets)]
        if any(condition.training_share < 1 for condition in runs):
            figures += [f"training_{dataset.slug}" for dataset in rankings.datasets]
        if len(rankings.methods) > 1:
            figures += ["rankers"]
        listed = {dataset.title for dataset in rankings.datasets if dataset.listed}
        if all(name in listed and "nearest" in runs.get(how, ()) for name, how in SLIDES):
            figures += ["slides"]
        datasets = {
            dataset.slug: {"name": dataset.title, "credit": source.credit}
            for dataset, source in zip(rankings.datasets, self.sources.values(), strict=True)
        }
        tables = [f"tables/{name}.{kind}" for name in tables for kind in ("csv", "tex")]
        figures = [f"figures/{name}.{kind}" for name in figures for kind in ("pdf", "png")]
        return [
            metrics,
            summary("tables", metrics.outputs, tables, datasets=datasets),
            summary("figures", metrics.outputs, figures, datasets=datasets, slides=SLIDES),
        ]
