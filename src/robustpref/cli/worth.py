"""`robustpref importance` and `willingness-to-pay`: what a saved model's attributes are worth."""

from argparse import Namespace
from math import isfinite
from typing import Any

from robustpref.cli.output import aligned
from robustpref.cli.quoting import open_model, quote


def importance(arguments: Namespace) -> None:
    model = open_model(arguments.model)
    rows = model.importance(arguments.respondent).to_dict("records")
    cells = [(r["attribute"], f"{r['importance']:.0%}", _intervals(r, ".0%")) for r in rows]
    head = "Each attribute's share of the importance, with a 95% interval:"
    quote(model, arguments, {"importance": rows}, [head, *aligned(cells)])


def willingness_to_pay(arguments: Namespace) -> None:
    model = open_model(arguments.model)
    table = model.willingness_to_pay(arguments.number, arguments.respondent)
    rows = table.to_dict("records")
    if not rows:
        lines = [f"The model has no other attribute to set against {arguments.number}."]
    elif rows[0]["note"]:
        lines = [rows[0]["note"]]
    else:
        cells = [
            (
                f"{r['item']}, against {r['against']}".removesuffix(", against without it"),
                f"{r['willingness_to_pay']:+z.4g}",
                _intervals(r, "+z.4g"),
            )
            for r in rows
        ]
        whose = " to the median person" * ("p50" in table)
        lines = [
            f"What each is worth{whose}, in units of {arguments.number}, with a 95% interval:",
            *aligned(cells),
        ]
    rows = [{key: _finite(value) for key, value in row.items()} for row in rows]
    quote(model, arguments, {"number": arguments.number, "willingness_to_pay": rows}, lines)


def _intervals(row: dict[str, Any], style: str) -> str:
    def span(low: str, high: str) -> str:
        return f"{row[low]:{style}} to {row[high]:{style}}".replace("inf", "∞")

    people = f"  8 in 10 people: {span('p10', 'p90')}" if "p10" in row else ""
    return f"({span('low', 'high')}){people}"


def _finite(value: Any) -> Any:
    """JSON has no infinity."""
    return None if isinstance(value, float) and not isfinite(value) else value
