"""`robustpref shares`, `people` and `segments`: a saved model's market, and its respondents."""

import warnings
from argparse import Namespace
from collections.abc import Sequence
from itertools import groupby

from robustpref.cli.output import aligned
from robustpref.cli.queries import braced, rows_in
from robustpref.cli.quoting import open_model, quote
from robustpref.core.errors import InputError
from robustpref.pages.model.words import segment_lines
from robustpref.subsets.data.bundles import written
from robustpref.subsets.fitted.protocol import Record

_MOST_NAMED = 20


def shares(arguments: Namespace) -> None:
    model = open_model(arguments, arguments.file)
    rows, products = rows_in(arguments.file, model, arguments)
    swept = _swept(arguments, rows, model.preferences.scaled.bundles(products).tolist())
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        found = model.market(
            products,
            arguments.respondent,
            none=not arguments.without_none,
            sweep=arguments.sweep,
            values=arguments.values,
            row=swept,
        ).to_dict("records")
    for each in found:  # An option of none that was added has no row.
        each["row"] = rows[each["row"]] if each["row"] < len(rows) else None
    lines, notes = ["Shares, with a 95% interval:"], [str(note.message) for note in caught or ()]
    for value, market in groupby(found, lambda each: each.get("value")):
        shown = f"{value:.12g}" if isinstance(value, float) else value
        if value is not None:
            lines.append(f"With {arguments.sweep}={shown} in row {rows[swept]}:")
        lines += aligned([*map(_share_cells, market)])
    table = [each | {"items": written(each["items"], model.items)} for each in found]
    quote(model, arguments, {"shares": found, "notes": notes}, lines + notes, table)


def _swept(arguments: Namespace, rows: Sequence[int], is_product: list[bool]) -> int:
    products = {row: place for place, row in enumerate(rows) if is_product[place]}
    if arguments.row is None:
        return next(iter(products.values()), 0)
    if not arguments.sweep:
        raise InputError("--row needs --sweep, the attribute to vary")
    if arguments.row not in products:
        known = f"; they are in rows {min(products)} to {max(products)}" if products else ""
        raise InputError(
            f"{arguments.file} has no product in row {arguments.row}{known}. Rows are counted as "
            "a spreadsheet shows them, with the header as a row too"
        )
    return products[arguments.row]


def _share_cells(found: Record) -> tuple[str, str, str]:
    return (
        braced(found["items"]),
        f"{found['share']:.1%}",
        "({low:.1%} to {high:.1%})".format(**found),
    )


def people(arguments: Namespace) -> None:
    table = (model := open_model(arguments)).people(arguments.interval)
    rows, flagged = table.to_dict("records"), table["respondent"][table["at_random"]].tolist()
    lines = [f"{len(rows):,} respondents."]
    if not arguments.output:
        lines = table.to_string(index=False, float_format="{:.3g}".format).split("\n")
    if flagged:
        named = ", ".join(map(str, flagged[:_MOST_NAMED])) + (
            ", …" if len(flagged) > _MOST_NAMED else ""
        )
        lines.append(f"These seem to answer at random: {named}")
    quote(model, arguments, {"people": rows}, lines, rows)


def segments(arguments: Namespace) -> None:
    table = (model := open_model(arguments)).segments()
    worths = table.drop(columns=["people", "share", "apart"]).set_index("segment").T
    head = f"Mean part-worths, in {model.learned.fitted.unit_name}, and for a number per unit:"
    lines = [
        *segment_lines(model.learned),
        "",
        head,
        *worths.to_string(float_format="{:+.3g}".format).split("\n"),
    ]
    quote(model, arguments, {"segments": (rows := table.to_dict("records"))}, lines, rows)
