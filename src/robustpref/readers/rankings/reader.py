"""A file of rankings: finds its format and its layout, and has that read it."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from robustpref.core.arrays import Floats
from robustpref.core.errors import InputError
from robustpref.core.options import RankingsLayout, validated
from robustpref.labels.data import Rankings
from robustpref.readers.formats.arff import is_arff, read_arff
from robustpref.readers.formats.streams import stream_of
from robustpref.readers.rankings import (
    lists,
    orderings,
    pairs,
    preflib,
    ranks,
    strings,
    vote_columns,
)
from robustpref.readers.rankings.assembly import (
    OF_ANY_TABLE,
    RankingsFile,
    assembled,
    from_votes,
    opening_notes,
    rankings_of,
    refuse_options,
)
from robustpref.readers.rankings.direction import refuse_if_worst_first
from robustpref.readers.rankings.features import Encoding
from robustpref.readers.rankings.headers import Found, find_table
from robustpref.readers.sources import arff_table, grids, load, named_in_refusals, text_of
from robustpref.readers.table import WEIGHT, Table

# The first that `recognises` a table reads it, or else orderings. Votes have a way of their own;
# the others have DESCRIPTION and `read`.
_RECOGNISED: dict[str, Any] = {
    "strings": strings,
    "pairs": pairs,
    "votes": vote_columns,
    "lists": lists,
    "ranks": ranks,
}
_LAYOUTS = _RECOGNISED | {"orderings": orderings}


def read_rankings(path: str | os.PathLike[str] | Any, **options: Any) -> Rankings:
    """Read votes or rankings.

    Parameters
    ----------
    path
        A file's path, or a DataFrame.
    **options
        The flags of `robustpref rank` that describe the file, such as `columns`, `weight`,
        `features`, `cluster` and `by`. Columns that name voters or prompts are found, unless
        `cluster` is `[]`. Most layouts are recognised, but a table of bare numbers
        needs `layout="ranks"` or `"orderings"`.

    Examples
    --------
    >>> rk.read_rankings(pd.DataFrame({"tea": [1, 2], "juice": [2, 1]}), layout="ranks")
    <2 rankings of 2 labels>
    """
    return open_rankings(path, validated(RankingsLayout, options)).rankings


def open_rankings(path: Any, options: RankingsLayout, content: bytes | None = None) -> RankingsFile:
    if content is None and (long := _long_votes(path, options)):
        return long
    source = load(path, "read_rankings") if content is None else content
    suffix = Path(path).suffix[1:].lower() if isinstance(source, bytes) else ""
    with named_in_refusals(path):
        text = text_of(source)
        if suffix in preflib.KINDS or preflib.is_preflib(text):
            refuse_options(options, "a PrefLib file", "unlisted")
            judged = preflib.read_preflib(text, suffix)
            return RankingsFile(rankings_of(judged, options), judged)
        if is_arff(text):
            return _from_arff(text, options)
        return _from_table(find_table(grids(source, text, options.sheet), options), options)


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


def _long_votes(path: Any, options: RankingsLayout) -> RankingsFile | None:
    """Only votes are streamed. Whether a long table holds them shows in its first rows."""
    if options.layout not in (None, "votes"):
        return None
    with named_in_refusals(path):
        stream = stream_of(path)
        if stream is None or preflib.is_preflib(stream.text) or is_arff(stream.text):
            return None
        try:
            found = find_table(stream.start(), options)
            layout, columns, _ = _layout(found, options)
        except InputError:
            if options.layout:
                raise
            return None  # The whole table may be clearer than its start.
        if layout == "votes" or (options == RankingsLayout() and vote_columns.are_results(columns)):
            return from_votes(found, columns, options, stream)
        return None


def _from_arff(text: str, options: RankingsLayout) -> RankingsFile:
    refuse_options(options, "an xarff file", "unlisted", "features")
    table = arff_table(relation := read_arff(text))
    if (found := len(relation.rankings)) != 1:
        raise InputError(f"one attribute must be of the type RANKING, but {found} are")
    [(column, labels)] = relation.rankings.items()
    judged = strings.read_declared(table, column, labels)
    judged = replace(judged, notes=["Read as xarff.", *judged.notes])
    features = _features(table, options) or [name for name in relation.header if name != column]
    return assembled(judged, table, features, options, WEIGHT if relation.weights else None)


def _layout(found: Found, options: RankingsLayout) -> tuple[str, list[str], list[str]]:
    """Its name, the columns that may hold the rankings, and the features."""
    table, layout = found.table, str(options.layout or "")
    features, about = _features(table, options), list({*_known(table, options.about_rows)})
    others = [name for name in table.header if name not in features + about]
    columns = _known(table, options.columns) if options.columns else others
    if found.kebi and not options.columns:
        if layout not in ("", "ranks"):
            raise InputError(f"this is a KEBI file, which holds ranks, not {layout}")
        layout, columns = "ranks", [name for name in others if re.fullmatch("[Ll][0-9]+", name)]
        features = features or [name for name in others if name not in columns]
    if repeated := [name for name, n in Counter(columns + features + about).items() if n > 1]:
        raise InputError(f"the column {repeated[0]!r} is named twice")
    if not columns:
        raise InputError("no column is left to hold the rankings")
    recognised = (
        name for name, each in _RECOGNISED.items() if each.recognises(table, columns, options)
    )
    return layout or next(recognised, "orderings"), columns, features


def _from_table(found: Found, options: RankingsLayout) -> RankingsFile:
    table, (layout, columns, features) = found.table, _layout(found, options)
    if layout == "votes":
        return from_votes(found, columns, options)
    if layout == "pairs":
        refuse_options(options, "pairs", *OF_ANY_TABLE)
    elif options.winner_codes or options.neutral:
        name = "neutral" if options.neutral else "winner_codes"
        raise InputError(f"{name} does not apply to {layout}")
    judged = _LAYOUTS[layout].read(table, columns, options)
    # In these, nothing but custom says that the first place is the best.
    by_custom = layout in ("ranks", "lists") or (layout == "orderings" and not options.columns)
    if by_custom and not options.order:
        unused = [name for name in table.header if name not in judged.roles]
        elsewhere = {*unused, *map(table.titles.get, unused)}
        refuse_if_worst_first(text for text in found.above if text not in elsewhere)
    notes = opening_notes(found, _LAYOUTS[layout].DESCRIPTION)
    judged = replace(judged, notes=[*notes, *judged.notes])
    return assembled(judged, table, features, options)


def _known(table: Table, names: Iterable[str]) -> list[str]:
    return list(map(table.spelt, names))


def _features(table: Table, options: RankingsLayout) -> list[str]:
    if isinstance(options.features, int):
        return table.header[: options.features]
    return _known(table, options.features or ())
