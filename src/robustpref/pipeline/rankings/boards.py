"""A file of votes or rankings, as leaderboards."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from robustpref.core.errors import naming
from robustpref.pages.board.standings import Standings
from robustpref.pipeline.engine.sections import refuse_if_changed
from robustpref.readers.of_labels import open_rankings


def load_standings(
    path: Path, *, sha256: str, reading: Mapping[str, Any], max_error: float, advantage: bool
) -> Standings:
    data = open_rankings(path, reading).rankings
    refuse_if_changed(path, sha256)
    with naming(path):
        return Standings.of(data, max_error, advantage)
