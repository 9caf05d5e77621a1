"""A file of rankings: finds its layout, and makes `Rankings` of what that reads."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from robustpref.arrays import Floats
from robustpref.errors import InputError
from robustpref.names import fold
from robustpref.options import RankingsLayout, validated
from robustpref.rankings.data import Rankings
from robustpref.readers.formats.arff import is_arff, read_arff
from robustpref.readers.notes import ignored_notes, twin_notes
from robustpref.readers.numbers import is_number
from robustpref.readers.rankings import lists, orderings, pairs, preflib, ranks, strings, votes
from robustpref.readers.rankings.direction import refuse_if_worst_first
from robustpref.readers.rankings.features import Encoding
from robustpref.readers.rankings.headers import find_table
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.sources import Source, arff_table, grids, load, named_in_refusals, text_of
from robustpref.readers.table import WEIGHT, Table
from robustpref.readers.words import names_a_count

# Each has DESCRIPTION and `read`. The first that `recognises` a table reads it, or else orderings.
_RECOGNISED: dict[str, Any] = {
    "strings": strings,
    "pairs": pairs,
    "votes": votes,
    "lists": lists,
    "ranks": ranks,
}
_LAYOUTS = _RECOGNISED | {"orderings": orderings}
_MAY_COUNT = ("n", "weight", "weights", "times")
_OF_ANY_TABLE = ("layout", "columns", "header", "sheet", "start_row", "decimal")


@dataclass(frozen=True)
class RankingsFile:
    rankings: Rankings
    judged: Judged
    encoding: Encoding | None = None
    columns: dict[str, str] = field(default_factory=dict)  # How each was read, or why it was not.


def read_rankings(path: str | os.PathLike[str] | Any, **options: Any) -> Rankings:
    """From a file or a DataFrame. Most layouts are recognised, but a table of bare numbers needs
    `layout="ranks"` or `"orderings"`. The options are those of `robustpref rank`."""
    return open_rankings(path, validated(RankingsLayout, options)).rankings


def open_rankings(path: Any, options: RankingsLayout, content: bytes | None = None) -> RankingsFile:
    source = load(path, "read_rankings") if content is None else content
    suffix = Path(path).suffix[1:].lower() if isinstance(source, bytes) else ""
    with named_in_refusals(path):
        text = text_of(source)
        if suffix in preflib.KINDS or preflib.is_preflib(text):
            _refuse_options(options, "a PrefLib file", "unlisted")
            judged = preflib.read_preflib(text, suffix)
            return RankingsFile(_rankings(judged, options), judged)
        return _from_arff(text, options) if is_arff(text) else _from_table(source, text, options)


def read_new_rows(path: Path, encoding: Encoding, decimal: Any = None) -> tuple[list[int], Floats]:
    """Each row's number in a file with the same features, and its features."""
    source, names = load(path, "predict"), tuple(encoding.categories)
    with named_in_refusals(path):
        if is_arff(text := text_of(source)):
            table = arff_table(read_arff(text))
        else:
            header = False if all(map(str.isdigit, names)) else None
            options = RankingsLayout(layout="ranks", columns=names, header=header, decimal=decimal)
            table = find_table(grids(source, text, None), options).table
        return list(table.rows), encoding.apply(table)


def _refuse_options(options: RankingsLayout, kind: str, *allowed: str) -> None:
    if given := sorted(options.model_dump(exclude_defaults=True).keys() - set(allowed)):
        raise InputError(f"{given[0]} does not apply to {kind}")


def _from_arff(text: str, options: RankingsLayout) -> RankingsFile:
    _refuse_options(options, "an xarff file", "unlisted", "features")
    table = arff_table(relation := read_arff(text))
    if (found := len(relation.rankings)) != 1:
        raise InputError(f"one attribute must be of the type RANKING, but {found} are")
    [(column, labels)] = relation.rankings.items()
    judged = strings.read_declared(table, column, labels)
    judged = replace(judged, notes=["Read as xarff.", *judged.notes])
    features = _features(table, options) or [name for name in relation.header if name != column]
    return _assembled(judged, table, features, WEIGHT if relation.weights else None, options)


def _from_table(source: Source, text: str, options: RankingsLayout) -> RankingsFile:
    found = find_table(grids(source, text, options.sheet), options)
    table, layout = found.table, str(options.layout or "")
    features, weight = _features(table, options), _known(table, filter(None, [options.weight]))
    others = [name for name in table.header if name not in features + weight]
    columns = _known(table, options.columns) if options.columns else others
    if found.kebi and not options.columns:
        if layout not in ("", "ranks"):
            raise InputError(f"this is a KEBI file, which holds ranks, not {layout}")
        layout, columns = "ranks", [name for name in others if re.fullmatch("[Ll][0-9]+", name)]
        features = features or [name for name in others if name not in columns]
    if repeated := [name for name, n in Counter(columns + features + weight).items() if n > 1]:
        raise InputError(f"the column {repeated[0]!r} is named twice")
    if not columns:
        raise InputError("no column is left to hold the rankings")
    recognised = (
        name for name, each in _RECOGNISED.items() if each.recognises(table, columns, options)
    )
    layout = layout or next(recognised, "orderings")
    if layout == "pairs":
        _refuse_options(options, "pairs", *_OF_ANY_TABLE)
    elif layout == "votes":
        _refuse_options(options, "votes", *_OF_ANY_TABLE, "missing", "winner_codes", "weight")
    elif options.winner_codes:
        raise InputError(f"winner_codes does not apply to {layout}")
    judged = _LAYOUTS[layout].read(table, columns, options)
    # In these, nothing but custom says that the first place is the best.
    by_custom = layout in ("ranks", "lists") or (layout == "orderings" and not options.columns)
    if by_custom and not options.order:
        unused = [name for name in table.header if name not in judged.roles]
        elsewhere = {*unused, *map(table.titles.get, unused)}
        refuse_if_worst_first(text for text in found.above if text not in elsewhere)
    where = f"a header in {table.unit} {found.header_row}" if found.header_row else "no header"
    where = "a header" if found.header_row == -1 else where
    start = f"from {table.unit} {table.rows[0]}"
    notes = [f"Read as {_LAYOUTS[layout].DESCRIPTION}, {start}, with {where}.", *table.notes]
    if not (weight or options.columns) and (counting := _count_column(table, judged, columns)):
        weight = [counting]
        notes.append(f"Each row counts as many times as column {counting!r} says.")
    judged = replace(judged, notes=[*notes, *judged.notes])
    return _assembled(judged, table, features, next(iter(weight), None), options)


def _count_column(table: Table, judged: Judged, columns: Sequence[str]) -> str | None:
    """A column that the layout had no use for, but whose name says that it counts."""
    for name in (name for name in columns if name not in judged.roles):
        named = names_a_count(name) or fold(name) in _MAY_COUNT
        if named and all(map(is_number, set(table.cells(name)))):
            if names_a_count(name):
                return name
            raise InputError(
                f"column {name!r} may say how many times each row counts. Name it under weight, "
                "or set columns to those with the rankings"
            )
    return None


def _known(table: Table, names: Iterable[str]) -> list[str]:
    return list(map(table.spelt, names))


def _features(table: Table, options: RankingsLayout) -> list[str]:
    if isinstance(options.features, int):
        return table.header[: options.features]
    return _known(table, options.features or ())


def _assembled(
    judged: Judged,
    table: Table,
    features: Sequence[str],
    weight: str | None,
    options: RankingsLayout,
) -> RankingsFile:
    roles = {**judged.roles, **dict.fromkeys(features, "a feature")}
    if weight:
        by_row = dict(zip(table.rows, table.weights(weight, zero_allowed=True), strict=True))
        roles[weight] = "how many times the row counts"
        weights = [own * by_row[row] for own, row in zip(judged.weights, judged.rows, strict=True)]
        judged = replace(judged, weights=weights)
    reason = "not under columns" if options.columns else "no part of the ranking"
    ignored = {name: judged.ignored.get(name, reason) for name in table.header if name not in roles}
    rankings = _rankings(replace(judged, notes=[*judged.notes, *ignored_notes(ignored)]), options)
    columns = {name: roles.get(name) or f"ignored ({ignored[name]})" for name in table.header}
    if not features:
        return RankingsFile(rankings, judged, None, columns)
    encoding = Encoding.of(table, features)
    rankings = replace(rankings, features=encoding.apply(table), feature_names=encoding.names)
    return RankingsFile(rankings, judged, encoding, columns)


def _rankings(judged: Judged, options: RankingsLayout) -> Rankings:
    mentions = Counter(label for ordering in judged.orderings for tie in ordering for label in tie)
    labels = sorted(judged.labels or mentions, key=_naturally)
    rankings = Rankings.from_orderings(
        judged.orderings, judged.weights, labels=labels, unlisted=options.unlisted
    )
    notes = list(judged.notes)
    if any(sum(map(len, ordering)) < len(labels) for ordering in judged.orderings):
        place = "ranked last" if options.unlisted == "last" else "unranked"
        notes.append(f"Labels that a ranking leaves out are {place}.")
    notes += twin_notes({label: mentions[label] for label in labels if isinstance(label, str)})
    return replace(rankings, notes=tuple(notes))


def _naturally(label: str | int) -> tuple[list[str | int], str]:
    """So that L2 comes before L10."""
    if isinstance(label, int):
        return [label], ""
    parts = re.split("([0-9]{1,18})", label)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], label
