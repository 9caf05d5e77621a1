"""The whole workflow, from the config: each half that is configured, and the targets."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from robustpref.options import validated
from robustpref.pipeline.rankings_plan import RankingsPlan
from robustpref.pipeline.settings import Settings
from robustpref.pipeline.subsets_plan import SubsetsPlan


class Plan:
    def __init__(self, config: Mapping[str, Any], scripts: Path) -> None:
        self.settings = settings = validated(Settings, config)
        shared = settings.seed, settings.data_dir
        self.subsets: SubsetsPlan | None = None
        self.rankings: RankingsPlan | None = None
        if settings.subsets:
            self.subsets = SubsetsPlan(settings.subsets, *shared, scripts / "subsets")
        if settings.rankings:
            self.rankings = RankingsPlan(settings.rankings, *shared, scripts / "rankings")
        self._halves: dict[str, SubsetsPlan | RankingsPlan | None] = {
            "subsets": self.subsets,
            "rankings": self.rankings,
        }
        self.summaries = [s for half in self._halves.values() if half for s in half.summaries]

    def targets(self, name: str) -> list[str]:
        half = self._halves[name]
        return [path for summary in half.summaries for path in summary.outputs] if half else []

    def check_files(self) -> None:
        for half in filter(None, self._halves.values()):
            half.check_files()
