"""The rankings half of the workflow: its tasks, its blocks, its stages and its summaries."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from robustpref.pipeline.engine.keys import code_key, digest
from robustpref.pipeline.engine.places import CACHE
from robustpref.pipeline.engine.sections import slug
from robustpref.pipeline.engine.stages import Block, Half, Stage, Summary
from robustpref.pipeline.rankings import catalogue
from robustpref.pipeline.rankings.settings import Condition, RankingsDataset, RankingsSettings
from robustpref.rankings.names import NEXT_VOTES, RANKERS

TASK = CACHE + "/rankings/{task}/task.npz"
REPEATS_A_BLOCK = 5
BOARD_FILES = [
    *("tables/leaderboard_{}.csv", "tables/leaderboard_{}.tex"),
    *("figures/leaderboard_{}.pdf", "figures/leaderboard_{}.png", "rankings/leaderboard_{}.html"),
]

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


class RankingsPlan(Half):
    name = "rankings"

    def __init__(self, rankings: RankingsSettings, seed: int, data_dir: str, scripts: Path) -> None:
        self._rankings, self._seed, self.scripts = rankings, seed, scripts
        sources = [
            self._source(each, data_dir) for each in rankings.datasets if not each.is_a_board
        ]
        self._boards = dict(
            self._board(each, data_dir) for each in rankings.datasets if each.is_a_board
        )
        self.sources = {source.name: source for source in sources}
        self._stages = {method: self._chain(method) for method in rankings.methods}
        self.stages = [stage for chain in self._stages.values() for stage in chain]
        self.blocks = {block.name: block for source in sources for block in self._blocks(source)}
        self.input_hashes = {
            s.settings["name"]: s.settings["sha256"] for s in sources if "sha256" in s.settings
        }
        for name, (block, dataset) in self._boards.items():
            self.blocks[name], self.input_hashes[dataset.title] = block, block.settings["sha256"]

    def files(self) -> list[str]:
        return [*(TASK.format(task=name) for name in self.sources), *super().files()]

    def task_of(self, block: str) -> str:
        return TASK.format(task=_source_name(block))

    def check_files(self) -> None:
        for name, source in self.sources.items():
            if name.startswith("load") and not Path(TASK.format(task=name)).exists():
                from robustpref.pipeline.rankings.tasks import load_task  # Planning needs no NumPy.

                load_task(source.place, **source.settings)
        for block, _ in self._boards.values():
            if not Path(block.files()[0]).exists():
                from robustpref.pipeline.rankings.boards import load_standings

                load_standings(block.sources[0], **block.settings)

    def readings(self) -> Iterator[tuple[str, list[str]]]:
        from robustpref.readers.check import check

        for name, source in self.sources.items():
            if name.startswith("load"):
                reading = check(source.place, **source.settings["reading"])
                yield source.settings["name"], reading.lines()
        for block, dataset in self._boards.values():
            yield dataset.title, check(block.sources[0], **dataset.reading).lines()

    def _board(
        self, dataset: RankingsDataset, data_dir: str
    ) -> tuple[str, tuple[Block, RankingsDataset]]:
        """A block of one file, which holds the boards and has no further stage."""
        place, sha256 = dataset.locate(data_dir)
        settings = {"sha256": sha256, "reading": dataset.reading, "advantage": dataset.advantage}
        settings |= {"max_error": dataset.max_error or 0.05}
        key = digest(code_key(self.scripts / "leaderboard.py"), settings)
        name = f"rankings/board-{dataset.slug}-{key}"
        return name, (Block(name, settings, [], [place]), dataset)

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
        key = digest(code_key(self.scripts / f"{script}.py"), settings)
        return Source(f"{script}-{dataset.slug}-{key}", settings, place, credit)

    def _chain(self, method: str) -> list[Stage]:
        """The method's fit, and then each way to abstain."""
        ranker = RANKERS[method]
        options = {"sizes": self._rankings.neighbours} if ranker.takes_neighbours else {}
        fit = Stage(f"fit_{method}", self.scripts / "fit.py", options, function=ranker.function)
        cuts = [
            Stage(
                f"cut_{method}_{abstention}",
                self.scripts / "cut.py",
                {"draws": self._rankings.draws} if abstention == "sampled" else {},
                [fit],
                f"robustpref.rankings.rankers.abstention:{abstention}_doubts",
            )
            for abstention in self._rankings.abstentions
        ]
        return [fit, *cuts]

    def _blocks(self, source: Source) -> Iterator[Block]:
        shared = {"seed": self._seed, "folds": self._rankings.folds}
        key = digest(code_key(self.scripts / "split.py"), shared)
        for condition, methods in self._rankings.runs().items():
            folder = "{}{}_share{}".format(*condition)
            stages = [stage for method in methods for stage in self._stages[method]]
            for start in range(0, self._rankings.repeats, REPEATS_A_BLOCK):
                stop = min(start + REPEATS_A_BLOCK, self._rankings.repeats)
                name = f"rankings/{source.name}/{folder}-{key}/{start}-{stop - 1}"
                settings = {**condition._asdict(), **shared, "start": start, "stop": stop}
                yield Block(name, settings, stages)

    def summarise(self, blocks: list[Block], root: str) -> list[Summary]:
        tasks = [block for block in blocks if block.name not in self._boards]
        boards = [self._boards[block.name] for block in blocks if block.name in self._boards]
        return [*self._of_tasks(tasks, root), *self._of_boards(boards, root)]

    def _of_boards(self, boards: list[tuple[Block, RankingsDataset]], root: str) -> list[Summary]:
        shown = [
            {"slug": d.slug, "title": d.title, "credit": d.credit, "scale": d.scale or "log"}
            | {"votes": NEXT_VOTES if d.next is None else d.next}
            for _, d in boards
        ]
        files = [pattern.format(each["slug"]) for each in shown for pattern in BOARD_FILES]
        inputs, script = [block.files()[0] for block, _ in boards], self.scripts / "boards.py"
        assets = sorted((Path(__file__).parents[2] / "report" / "rankings").glob("board.*"))
        summary = Summary("rankings_boards", script, {"boards": shown}, inputs, files, root, assets)
        return [summary] * bool(boards)

    def _of_tasks(self, blocks: list[Block], root: str) -> list[Summary]:
        def summary(name: str, inputs: list[str], files: list[str], **settings: Any) -> Summary:
            return Summary(
                f"rankings_{name}", self.scripts / f"{name}.py", settings, inputs, files, root
            )

        rankings = self._rankings
        ran = {(_source_name(block.name), _condition(block)) for block in blocks}
        # A data set is shown from its unperturbed run on.
        sources = {n: source for n, source in self.sources.items() if (n, Condition()) in ran}
        gathered = [
            f for block in blocks if _source_name(block.name) in sources for f in block.files()
        ]
        if not gathered:
            return []
        levels = {"betas": rankings.betas, "thresholds": rankings.thresholds}
        metrics = summary("metrics", gathered, ["rankings/metrics.parquet"], **levels)

        titles = {name: source.settings["name"] for name, source in sources.items()}
        thinned = {name for name, condition in ran if condition.training_share < 1}
        benchmarks = {(titles.get(name), how) for name, how in ran if name.startswith("fetch")}
        figures = ["contour"]
        if benchmarks.issuperset(SLIDES) and "nearest" in rankings.perturbed():
            figures += ["slides"]
        if len(rankings.methods) > 1:
            figures += ["rankers"]
        figures += [f"tradeoff_{slug(title)}" for title in titles.values()]
        figures += [f"training_{slug(title)}" for name, title in titles.items() if name in thinned]
        tables = ["kendall_tau", *(["abstention"] if len(rankings.abstentions) > 1 else [])]
        tables = [f"tables/{name}.{kind}" for name in tables for kind in ("csv", "tex")]
        figures = [f"figures/{name}.{kind}" for name in figures for kind in ("pdf", "png")]
        datasets = {
            slug(title): {"name": title, "credit": sources[name].credit}
            for name, title in titles.items()
        }
        return [
            metrics,
            summary("tables", metrics.outputs, tables, datasets=datasets),
            summary("figures", metrics.outputs, figures, datasets=datasets, slides=SLIDES),
        ]


def _source_name(block: str) -> str:
    return block.split("/")[1]


def _condition(block: Block) -> Condition:
    return Condition(*(block.settings[name] for name in Condition._fields))
