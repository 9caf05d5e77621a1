"""From what a layout has read to `Rankings`, with weights, clusters, features and notes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError
from robustpref.core.options import RankingsLayout
from robustpref.labels.circumstances import NOTHING_KNOWN, Circumstances
from robustpref.labels.data import Rankings
from robustpref.labels.units import Units
from robustpref.readers.formats.streams import Stream
from robustpref.readers.notes import ignored_notes, twin_notes
from robustpref.readers.rankings import vote_columns
from robustpref.readers.rankings.features import Encoding
from robustpref.readers.rankings.headers import Found
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.rankings.labels import naturally
from robustpref.readers.rankings.roles import Roles, unit_codes
from robustpref.readers.table import Table

OF_ANY_TABLE = ("layout", "columns", "header", "sheet", "start_row", "decimal", "cluster", "by")
_MARKS = {"by": "the board", "neutral": "marks neutral ground", "tied": "marks the ties"}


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

    of_votes = ("missing", "winner_codes", "weight", "survey_weight", *_MARKS)
    refuse_options(options, "votes", *OF_ANY_TABLE, *of_votes)
    table, notes = found.table, opening_notes(found, "votes between two labels")
    own = vote_columns.vote_columns(table, columns, options)
    marks = vote_columns.marking_columns(table, own)
    marks |= {key: table.spelt(name) for key in _MARKS if (name := getattr(options, key, None))}
    about = Roles.of(table, own.roles, options)
    coded = votes.coded_table(table, [*own.roles, *marks.values(), *about.columns], stream)
    data, judged = votes.read(coded, own, marks, about, options)
    roles = {**judged.roles, **{name: _MARKS[key] for key, name in marks.items()}}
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


def assembled(
    judged: Judged,
    table: Table,
    features: Sequence[str],
    options: RankingsLayout,
    weight: str | None = None,
) -> RankingsFile:
    roles = {**judged.roles, **dict.fromkeys(features, "a feature")}
    about, known = Roles.of(table, roles, options, weight), NOTHING_KNOWN
    places = dict(zip(table.rows, range(len(table.rows)), strict=True))
    rows = np.array([places[row] for row in judged.rows], np.int64)

    def units(column: str) -> Units:
        return Units(column, unit_codes(table.cells(column))[rows])

    def numbers(column: str) -> Floats:
        return np.array(table.weights(column, zero_allowed=True))[rows]

    if options.by:
        from robustpref.readers.rankings import votes

        groups, names = votes.groups(table, table.spelt(options.by))
        known = replace(known, groups=groups[rows], group_names=tuple(names))
    known = replace(known, units=tuple(map(units, about.units)))
    weights, known, parts = about.weigh(np.array(judged.weights, float), known, numbers, units)
    roles |= parts | ({table.spelt(options.by): _MARKS["by"]} if options.by else {})
    columns, ignored = _described(table, roles, judged, options)
    notes = [*judged.notes, *about.notes(parts, options), *ignored]
    judged = replace(judged, weights=known.counts(weights).tolist())
    rankings = rankings_of(replace(judged, weights=weights.tolist(), notes=notes), options, known)
    if not features:
        return RankingsFile(rankings, judged, None, columns)
    encoding = Encoding.of(table, features)
    rankings = replace(rankings, features=encoding.apply(table), feature_names=encoding.names)
    return RankingsFile(rankings, judged, encoding, columns)


def _described(
    table: Table, roles: Mapping[str, str], judged: Judged, options: RankingsLayout
) -> tuple[dict[str, str], list[str]]:
    """How each column was read, and notes on those that were not."""
    reason = "not under columns" if options.columns else "no part of the ranking"
    ignored = {name: judged.ignored.get(name, reason) for name in table.header if name not in roles}
    columns = {name: roles.get(name) or f"ignored ({ignored[name]})" for name in table.header}
    return columns, ignored_notes(ignored)


def rankings_of(
    judged: Judged, options: RankingsLayout, known: Circumstances = NOTHING_KNOWN
) -> Rankings:
    mentions = Counter(label for ordering in judged.orderings for tie in ordering for label in tie)
    labels = sorted(judged.labels or mentions, key=naturally)
    rankings = Rankings.from_orderings(
        judged.orderings, judged.weights, labels=labels, unlisted=options.unlisted
    )
    notes = list(judged.notes)
    if judged.sides:
        known = replace(known, sides=np.array(judged.sides, np.int8))
    elif any(sum(map(len, ordering)) < len(labels) for ordering in judged.orderings):
        place = "ranked last" if options.unlisted == "last" else "unranked"
        notes.append(f"Labels that a ranking leaves out are {place}.")
    notes += twin_notes({label: mentions[label] for label in labels if isinstance(label, str)})
    return replace(rankings, notes=tuple(notes), circumstances=known)
