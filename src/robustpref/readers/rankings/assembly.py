"""From what a layout has read to `Rankings`, with weights, clusters, features and notes."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from robustpref.errors import InputError
from robustpref.names import fold
from robustpref.options import RankingsLayout
from robustpref.rankings.data import Rankings
from robustpref.readers.formats.streams import Stream
from robustpref.readers.notes import ignored_notes, twin_notes
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings import vote_columns
from robustpref.readers.rankings.features import Encoding
from robustpref.readers.rankings.headers import Found
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import naturally
from robustpref.readers.table import Table
from robustpref.readers.words import names_a_count

_MAY_COUNT = ("n", "weight", "weights", "times")
OF_ANY_TABLE = ("layout", "columns", "header", "sheet", "start_row", "decimal", "cluster", "by")
_ROLES = {
    "weight": "how many times the row counts",
    "cluster": "the cluster",
    "by": "the board",
    "neutral": "marks neutral ground",
    "tied": "marks the ties",
}


@dataclass(frozen=True)
class RankingsFile:
    rankings: Rankings
    judged: Judged
    encoding: Encoding | None = None
    columns: dict[str, str] = field(default_factory=dict)  # How each was read, or why it was not.


def refuse_options(options: RankingsLayout, kind: str, *allowed: str) -> None:
    if given := sorted(options.model_dump(exclude_defaults=True).keys() - set(allowed)):
        raise InputError(f"{given[0]} does not apply to {kind}")


def from_votes(
    found: Found, columns: Sequence[str], options: RankingsLayout, stream: Stream | None = None
) -> RankingsFile:
    from robustpref.readers.rankings import votes  # Other layouts do without Arrow.

    refuse_options(options, "votes", *OF_ANY_TABLE, "missing", "winner_codes", *_ROLES)
    table, notes = found.table, opening_notes(found, "votes between two labels")
    own = vote_columns.vote_columns(table, columns, options)
    about = vote_columns.marking_columns(table, own)
    about |= {key: table.spelt(name) for key in _ROLES if (name := getattr(options, key, None))}
    if counting := count_column(table, own.roles, columns, options, notes):
        about["weight"] = counting
    coded = votes.coded_table(table, [*own.roles, *about.values()], stream)
    data, judged = votes.read(coded, own, about, options)
    if not own.deciding:  # The winner's column is no side.
        known = data.circumstances
        data = replace(data, circumstances=replace(known, sides=0 * known.sides))
    roles = {**own.roles, **{name: _ROLES[key] for key, name in about.items()}}
    described, ignored = _described(table, roles, judged, options)
    mentions = np.bincount(data.packed.labels, data.weights.repeat(2), len(data.labels))
    twins = twin_notes({k: n for k, n in zip(data.labels, mentions, strict=True) if type(k) is str})
    data = replace(data, notes=(*notes, *judged.notes, *ignored, *twins))
    return RankingsFile(data, judged, None, described)


def opening_notes(found: Found, description: str) -> list[str]:
    table = found.table
    where = f"a header in {table.unit} {found.header_row}" if found.header_row else "no header"
    where = "a header" if found.header_row == -1 else where
    start = f"from {table.unit} {table.rows[0]}"
    return [f"Read as {description}, {start}, with {where}.", *table.notes]


def count_column(
    table: Table,
    used: Collection[str],
    columns: Sequence[str],
    options: RankingsLayout,
    notes: list[str],
) -> str | None:
    """The weight's; or one that the layout had no use for, but whose name says that it counts."""
    if options.weight:
        return table.spelt(options.weight)
    for name in (name for name in columns if name not in used and not options.columns):
        named = names_a_count(name) or fold(name) in _MAY_COUNT
        if named and all(map(is_number, set(table.cells(name)))):
            if names_a_count(name):
                notes.append(f"Each row counts as many times as column {name!r} says.")
                return name
            raise InputError(
                f"column {name!r} may say how many times each row counts. Name it under weight, "
                "or set columns to those with the rankings"
            )
    return None


def assembled(
    judged: Judged,
    table: Table,
    features: Sequence[str],
    weight: str | None,
    options: RankingsLayout,
) -> RankingsFile:
    roles = {**judged.roles, **dict.fromkeys(features, "a feature")}
    if weight:
        by_row = dict(zip(table.rows, table.weights(weight, zero_allowed=True), strict=True))
        roles[weight] = _ROLES["weight"]
        weights = [own * by_row[row] for own, row in zip(judged.weights, judged.rows, strict=True)]
        judged = replace(judged, weights=weights)
    about = {key: table.spelt(name) for key in ("cluster", "by") if (name := getattr(options, key))}
    roles |= {name: _ROLES[key] for key, name in about.items()}
    columns, ignored = _described(table, roles, judged, options)
    given = {key: _per_ranking(table, key, name, judged.rows) for key, name in about.items()}
    rankings = rankings_of(replace(judged, notes=[*judged.notes, *ignored]), options, **given)
    if not features:
        return RankingsFile(rankings, judged, None, columns)
    encoding = Encoding.of(table, features)
    rankings = replace(rankings, features=encoding.apply(table), feature_names=encoding.names)
    return RankingsFile(rankings, judged, encoding, columns)


def _per_ranking(table: Table, key: str, column: str, rows: Sequence[int]) -> list[Any]:
    from robustpref.readers.rankings import votes

    if key == "cluster":
        values = votes.clusters(table, column).tolist()
    else:
        places, names = votes.groups(table, column)
        values = [names[place] for place in places]
    return list(map(dict(zip(table.rows, values, strict=True)).get, rows))


def _described(
    table: Table, roles: Mapping[str, str], judged: Judged, options: RankingsLayout
) -> tuple[dict[str, str], list[str]]:
    """How each column was read, and notes on those that were not."""
    reason = "not under columns" if options.columns else "no part of the ranking"
    ignored = {name: judged.ignored.get(name, reason) for name in table.header if name not in roles}
    columns = {name: roles.get(name) or f"ignored ({ignored[name]})" for name in table.header}
    return columns, ignored_notes(ignored)


def rankings_of(judged: Judged, options: RankingsLayout, **about: Any) -> Rankings:
    mentions = Counter(label for ordering in judged.orderings for tie in ordering for label in tie)
    labels = sorted(judged.labels or mentions, key=naturally)
    rankings = Rankings.from_orderings(
        judged.orderings, judged.weights, labels=labels, unlisted=options.unlisted, **about
    )
    notes = list(judged.notes)
    if judged.sides:
        known = replace(rankings.circumstances, sides=np.array(judged.sides, np.int8))
        rankings = replace(rankings, circumstances=known)
    elif any(sum(map(len, ordering)) < len(labels) for ordering in judged.orderings):
        place = "ranked last" if options.unlisted == "last" else "unranked"
        notes.append(f"Labels that a ranking leaves out are {place}.")
    notes += twin_notes({label: mentions[label] for label in labels if isinstance(label, str)})
    return replace(rankings, notes=tuple(notes))
