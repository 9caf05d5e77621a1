"""A file of rankings in any format, and a file of new rows with the same features."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.arrays import Floats
from robustpref.errors import InputError, suggestion
from robustpref.names import fold
from robustpref.options import RankingsLayout, validated
from robustpref.rankings.data import Rankings
from robustpref.readers import preflib, ranking_tables
from robustpref.readers.features import Encoding
from robustpref.readers.grid import decode, is_binary, naming, read_bytes
from robustpref.readers.headers import BEATS, is_type_row, open_table
from robustpref.readers.judged import Judged
from robustpref.readers.table import Table, is_number, to_number
from robustpref.readers.xarff import is_xarff, read_xarff

_DESCRIPTIONS = {
    "ranks": "ranks, a column per label",
    "orderings": "orderings, best first",
    "strings": "strings such as a>b=c",
    "pairs": "pairs with counts",
}


@dataclass(frozen=True)
class RankingsFile:
    rankings: Rankings
    encoding: Encoding | None = None


def read_rankings(path: str | os.PathLike[str], **options: Any) -> Rankings:
    """PrefLib, KEBI, xarff and `a>b=c` strings are recognised. A table of numbers needs
    `layout="ranks"` or `"orderings"`. The other options are `columns`, `features`, `weight`,
    `unlisted`, `missing`, `header` and `sheet`."""
    return open_rankings(Path(path), validated(RankingsLayout, options)).rankings


def open_rankings(
    path: Path, options: RankingsLayout, content: bytes | None = None
) -> RankingsFile:
    with naming(path):
        content = read_bytes(path) if content is None else content
        text, suffix = "" if is_binary(content) else decode(content), path.suffix[1:].lower()
        if suffix in preflib.KINDS or preflib.is_preflib(text):
            _refuse_options(options, "a PrefLib file", "unlisted")
            return RankingsFile(_rankings(preflib.read_preflib(text, suffix), options))
        return _from_xarff(text, options) if is_xarff(text) else _from_table(content, options)


def read_new_rows(path: Path, encoding: Encoding) -> tuple[list[int], Floats]:
    """Each row's number in the file, and its features."""
    with naming(path):
        content, names = read_bytes(path), list(encoding.categories)
        if not is_binary(content) and is_xarff(text := decode(content)):
            table = read_xarff(text)[0]
        else:
            header = None if not all(map(str.isdigit, names)) else False
            table = _without_types(open_table(content, "ranks", names, header, None)[0])
        _known(table, names)
        return list(table.rows), encoding.apply(table)


def _refuse_options(options: RankingsLayout, kind: str, *allowed: str) -> None:
    if given := sorted(options.model_dump(exclude_defaults=True).keys() - set(allowed)):
        raise InputError(f"{given[0]} does not apply to {kind}")


def _from_xarff(text: str, options: RankingsLayout) -> RankingsFile:
    _refuse_options(options, "an xarff file", "unlisted", "features")
    table, rankings = read_xarff(text)
    if len(rankings) != 1:
        raise InputError(f"one attribute must be of the type RANKING, but {len(rankings)} are")
    [(column, labels)] = rankings.items()
    judged = ranking_tables.from_strings(table, column, labels)
    features = _features(table, options) or [name for name in table.header if name != column]
    return _with_features(replace(judged, notes=["Read as xarff."]), table, features, options)


def _from_table(content: bytes, options: RankingsLayout) -> RankingsFile:
    listed = options.features if isinstance(options.features, tuple) else ()
    names = [*(options.columns or ()), *listed, *filter(None, [options.weight])]
    whole, header_row = open_table(content, options.layout, names, options.header, options.sheet)
    table, layout = _without_types(whole), options.layout
    features, weight = _features(table, options), _known(table, filter(None, [options.weight]))
    others = [name for name in table.header if name and name not in features + weight]
    columns = _known(table, options.columns or others)
    if table is not whole and not options.columns:
        if layout not in (None, "ranks"):
            raise InputError(f"this is a KEBI file, which holds ranks, not {layout}")
        layout, columns = "ranks", [name for name in others if re.fullmatch("[Ll][0-9]+", name)]
        features = features or [name for name in others if name not in columns]
    if repeated := [name for name, n in Counter(columns + features + weight).items() if n > 1]:
        raise InputError(f"the column {repeated[0]!r} is named twice")
    if not columns:
        raise InputError("no column is left to hold the rankings")
    strings = [name for name in columns if any(map(BEATS.search, table.cells(name)))]
    layout = layout or ("strings" if strings else _table_layout(table, columns))
    match layout:
        case "ranks":
            judged = ranking_tables.from_ranks(table, columns, options.missing)
        case "orderings":
            guessed = not options.columns
            judged = ranking_tables.from_orderings(table, columns, options.missing, guessed)
        case "strings":
            columns = _string_column(table, columns, strings, named=header_row is not None)
            judged = ranking_tables.from_strings(table, columns[0])
        case "pairs":
            _refuse_options(options, "pairs", "layout", "columns", "header", "sheet")
            judged = ranking_tables.from_pairs(table, columns if options.columns else [])
    if weight:
        weights = np.multiply(judged.weights, _weights(table, weight[0]))
        judged = replace(judged, weights=weights.tolist())
    where = f"a header in {table.unit} {header_row}" if header_row else "no header"
    start = f"from {table.unit} {min(table.rows)}"
    notes = [f"Read as {_DESCRIPTIONS[layout]}, {start}, with {where}.", *judged.notes]
    if ignored := [name for name in others if name not in columns + features]:
        notes.append(f"Ignored columns: {', '.join(ignored)}.")
    return _with_features(replace(judged, notes=notes), table, features, options)


def _without_types(table: Table) -> Table:
    """KEBI's files have a row of types under the header."""
    [first, *others] = table.rows.items()
    if not is_type_row(first[1]):
        return table
    if not others:
        raise InputError("there is no preference to learn from: no row follows the header")
    return replace(table, rows=dict(others))


def _known(table: Table, names: Any) -> list[str]:
    """The columns as the file spells them."""
    spelt = {fold(name): name for name in table.header}
    for name in (names := list(names)):
        if fold(name) not in spelt:
            raise InputError(f"no column is named {name!r}; {suggestion(name, table.header)}")
    return [name if name in table.header else spelt[fold(name)] for name in names]


def _features(table: Table, options: RankingsLayout) -> list[str]:
    if isinstance(options.features, int):
        return [name for name in table.header if name][: options.features]
    return _known(table, options.features or ())


def _table_layout(table: Table, columns: Sequence[str]) -> Any:
    for column in columns:
        for number, cell in zip(table.rows, table.cells(column), strict=True):
            if is_number(cell):
                raise InputError(
                    f"{table.unit} {number} holds numbers, which could be each label's rank or the "
                    "labels in order; set layout to ranks or orderings"
                )
    return "orderings"


def _string_column(table: Table, columns: list[str], strings: list[str], named: bool) -> list[str]:
    """Without a header, a second column may be the rest of a ranking that a delimiter split."""
    if len(found := strings or columns) == 1 and (named or len(columns) == 1):
        return found
    place = table.header.index(columns[1])
    number = next((number for number, row in table.rows.items() if row[place]), min(table.rows))
    raise InputError(
        f"{table.unit} {number} has several cells. Set columns to the one with the ranking, or put "
        f"quotation marks around a ranking whose labels hold {table.delimiter or ','!r}"
    )


def _weights(table: Table, column: str) -> list[float]:
    def weight(cell: str) -> None:
        if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", cell):
            raise ValueError("a weight whose ',' cannot be a thousands separator")
        if not 0 <= to_number(cell) <= 1e12:
            raise ValueError("a weight from 0 to 1e12")

    table.parse(column, weight)
    return table.numbers(column)


def _with_features(
    judged: Judged, table: Table, columns: Sequence[str], options: RankingsLayout
) -> RankingsFile:
    rankings = _rankings(judged, options)
    if not columns:
        return RankingsFile(rankings)
    encoding = Encoding.of(table, columns)
    features = encoding.apply(table)
    return RankingsFile(
        replace(rankings, features=features, feature_names=encoding.names), encoding
    )


def _rankings(judged: Judged, options: RankingsLayout) -> Rankings:
    listed = {label for ordering in judged.orderings for group in ordering for label in group}
    labels = sorted(judged.labels or listed, key=_naturally)
    rankings = Rankings.from_orderings(
        judged.orderings, judged.weights, labels=labels, unlisted=options.unlisted
    )
    notes = judged.notes
    if any(sum(map(len, ordering)) < len(labels) for ordering in judged.orderings):
        place = "ranked last" if options.unlisted == "last" else "unranked"
        notes = [*notes, f"Labels that a ranking leaves out are {place}."]
    return replace(rankings, notes=(*notes, *_lookalikes(labels)))


def _lookalikes(labels: Sequence[str | int]) -> list[str]:
    by_letters = defaultdict(list)
    for label in labels:
        by_letters[re.sub(r"\W", "", fold(str(label)))].append(repr(label))
    alike = [" and ".join(names) for key, names in by_letters.items() if key and len(names) > 1]
    return [f"These differ only in punctuation, and are kept apart: {'; '.join(alike)}."] * bool(
        alike
    )


def _naturally(label: str | int) -> tuple[list[str | int], str]:
    """So that L2 comes before L10."""
    if isinstance(label, int):
        return [label], ""
    parts = re.split("([0-9]{1,18})", label)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], label
