"""`robustpref importance` and `willingness-to-pay`: what a saved model's attributes are worth."""

from argparse import Namespace
from collections.abc import Iterator
from math import isfinite
from typing import Any

from robustpref.cli.output import emit
from robustpref.model import load


def importance(arguments: Namespace) -> None:
    rows = load(arguments.model).importance().to_dict("records")
    cells = [
        (r["attribute"], f"{r['importance']:.0%}", f"{r['low']:.0%} to {r['high']:.0%}")
        for r in rows
    ]
    head = "Each attribute's share of the importance, with a 95% interval:"
    emit(arguments.json, {"importance": rows}, [head, *_aligned(cells)])


def willingness_to_pay(arguments: Namespace) -> None:
    table = load(arguments.model).willingness_to_pay(arguments.number)
    rows = [{key: _finite(value) for key, value in row.items()} for row in table.to_dict("records")]
    if not rows:
        lines = [f"The model has no other attribute to set against {arguments.number}."]
    elif rows[0]["note"]:
        lines = [rows[0]["note"]]
    else:
        cells = [
            (
                f"{r['item']}, against {r['against']}".removesuffix(", against without it"),
                f"{r['willingness_to_pay']:+z.4g}",
                f"{r['low']:+z.4g} to {r['high']:+z.4g}",
            )
            for r in rows
        ]
        lines = [
            f"What each is worth, in units of {arguments.number}, with a 95% interval:",
            *_aligned(cells),
        ]
    emit(arguments.json, {"number": arguments.number, "willingness_to_pay": rows}, lines)


def _finite(value: Any) -> Any:
    """JSON has no infinity."""
    return None if isinstance(value, float) and not isfinite(value) else value


def _aligned(cells: list[tuple[str, str, str]]) -> Iterator[str]:
    left, right = (max((len(row[column]) for row in cells), default=0) for column in (0, 1))
    return (f"  {name:{left}}  {value:>{right}}  ({span})" for name, value, span in cells)
