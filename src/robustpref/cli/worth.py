"""`robustpref importance` and `willingness-to-pay`: what a saved model's attributes are worth."""

from argparse import Namespace
from itertools import groupby
from math import isfinite, isnan
from typing import Any

from robustpref.cli.output import aligned
from robustpref.cli.quoting import open_model, quote


def importance(arguments: Namespace) -> None:
    model = open_model(arguments)
    rows = model.importance(arguments.respondent).to_dict("records")
    cells = [(r["attribute"], f"{r['importance']:.0%}", _intervals(r, ".0%")) for r in rows]
    head = "Each attribute's share of the importance, with a 95% interval:"
    quote(model, arguments, {"importance": rows}, [head, *aligned(cells)], rows)


def willingness_to_pay(arguments: Namespace) -> None:
    model = open_model(arguments)
    table = model.willingness_to_pay(arguments.number, arguments.respondent, by=arguments.by)
    rows, lines = table.to_dict("records"), []
    for among, own in groupby(rows, lambda row: row.get("among")):
        lines += [f"== {among} =="] if among else []
        lines += _worths(list(own), arguments.number)
    if not rows:
        lines = [f"The model has no other attribute to set against {arguments.number}."]
    elif not arguments.by and any(row["varies_with"] and not row["note"] for row in rows):
        lines.append(
            "A worth that varies with an attribute is an average. --by gives it for each level."
        )
    rows = [{key: _finite(value) for key, value in row.items()} for row in rows]
    quote(model, arguments, {"number": arguments.number, "willingness_to_pay": rows}, lines, rows)


def _worths(rows: list[dict[str, Any]], number: str) -> list[str]:
    notes = [rows[0]["note"]] if rows[0]["note"] else []
    if isnan(rows[0]["willingness_to_pay"]):
        return notes
    cells = [
        (
            f"{r['item']}, against {r['against']}".removesuffix(", against without it"),
            f"{r['willingness_to_pay']:+z.4g}",
            _intervals(r, "+z.4g")
            + (f"  varies with {r['varies_with']}" if r["varies_with"] else ""),
        )
        for r in rows
    ]
    whose = " to the median person" if "p50" in rows[0] else ""
    return [
        f"What each is worth{whose}, in units of {number}, with a 95% interval:",
        *aligned(cells),
        *notes,
    ]


def _intervals(row: dict[str, Any], style: str) -> str:
    def span(low: str, high: str) -> str:
        return f"{row[low]:{style}} to {row[high]:{style}}".replace("inf", "∞")

    people = f"  8 in 10 people: {span('p10', 'p90')}" if "p10" in row else ""
    return f"({span('low', 'high')}){people}"


def _finite(value: Any) -> Any:
    """JSON has no infinity."""
    return None if isinstance(value, float) and not isfinite(value) else value
