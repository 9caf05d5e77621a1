"""Tables as CSV and LaTeX, in which users' text stays text."""

from collections.abc import Sequence
from itertools import groupby

import pandas as pd

_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_ROWS_ON_A_PAGE = 40
_LATEX = str.maketrans(
    {
        **{char: "\\" + char for char in "&%$#_{}"},
        **{char: f"{{{char}}}" for char in "[]*"},  # After \\, they would be its arguments.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "\r": " ",
    }
)


def to_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def defuse(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_START) else cell

    texts = frame.select_dtypes(exclude=["number", "bool"]).astype(object).map(defuse)
    return frame.assign(**texts).to_csv(index=False, float_format="%.6g", lineterminator="\n")


def escape(text: str) -> str:
    return text.translate(_LATEX)


def decimal(value: float, places: int = 2) -> str:
    return "--" if pd.isna(value) else f"${value:.{places}f}$"


def to_latex(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    caption: str,
    *,
    n_labels: int,
    groups: Sequence[str] = (),
) -> str:
    """A booktabs table, from cells that are already LaTeX. `groups` spans the header."""
    columns = "l" * n_labels + "r" * (len(header) - n_labels)
    spans = [rf"\multicolumn{{{len([*run])}}}{{c}}{{{name}}}" for name, run in groupby(groups)]
    head = [r"\toprule", *(_line(cells) for cells in (spans, header) if cells), r"\midrule"]
    body = [*map(_line, rows), r"\bottomrule"]
    if len(rows) > _ROWS_ON_A_PAGE:
        begin = [rf"\begin{{longtable}}{{{columns}}}", rf"\caption{{{caption}}} \\"]
        lines = [*begin, *head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}"]
    else:
        begin = [
            r"\begin{table}",
            r"\centering\footnotesize\tabcolsep=3pt",
            rf"\caption{{{caption}}}",
        ]
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}"]
        lines = [*begin, *tabular, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"
