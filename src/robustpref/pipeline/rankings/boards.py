"""A file of votes or rankings, as leaderboards."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from robustpref.core.errors import InputError
from robustpref.core.options import RankingsLayout, validated
from robustpref.pages.board.standings import Standings
from robustpref.pipeline.engine.sections import sha256_of
from robustpref.readers.formats.grid import naming
from robustpref.readers.rankings.reader import open_rankings


def load_standings(
    path: Path, *, sha256: str, reading: Mapping[str, Any], max_error: float, advantage: bool
) -> Standings:
    data = open_rankings(path, validated(RankingsLayout, reading)).rankings
    if sha256_of(path) != sha256:
        raise InputError(f"{path} changed after the run began. Run again")
    with naming(path):
        return Standings.of(data, max_error, advantage)
