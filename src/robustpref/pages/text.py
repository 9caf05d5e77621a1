"""CSV, LaTeX and labels, in which users' text stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from itertools import groupby
from pathlib import Path

import pandas as pd

from robustpref.core.files import write_text
from robustpref.core.names import defused

_ROWS_ON_A_PAGE = 40
_CAPTION = re.compile(r"^\\caption\{.*(?=\})", re.MULTILINE)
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
    texts = frame.select_dtypes(exclude=["number", "bool"]).astype(object).map(defused)
    return frame.assign(**texts).to_csv(index=False, float_format="%.6g", lineterminator="\n")


def save_tables(paths: Iterable[Path], texts: Mapping[str, str], mark: str = "") -> None:
    """Each file's text is under its name. A mark opens each caption, and is a column in CSV."""
    for path in paths:
        text = texts[path.name]
        if mark and path.suffix == ".tex":
            text = text.replace(r"\caption{", rf"\caption{{{escape(mark)} ", 1)
        elif mark:
            cells = pd.read_csv(StringIO(text), dtype=str, na_filter=False)
            text = cells.assign(partial=mark).to_csv(index=False, lineterminator="\n")
        write_text(path, text)


def with_remarks(texts: Mapping[str, str], remarks: Sequence[str]) -> dict[str, str]:
    """The same files, with those sentences of LaTeX at the end of each caption."""
    said = "".join(f" {remark}" for remark in remarks)
    return {
        name: _CAPTION.sub(lambda found: found[0] + said, text, 1)
        if name.endswith(".tex")
        else text
        for name, text in texts.items()
    }


def footnotes(notes: pd.Series) -> tuple[pd.Series, list[str]]:
    """The numbers of each row's sentences, and the sentences in the order of those."""
    parts = notes.fillna("").map(lambda note: re.split(r"(?<=\.) (?=[A-Z])", note) if note else [])
    found = [*dict.fromkeys(sentence for own in parts for sentence in own)]
    return parts.map(lambda own: sorted(found.index(each) + 1 for each in own)), found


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
    notes: Sequence[str] = (),
) -> str:
    """A booktabs table, from cells that are already LaTeX. `groups` spans the header."""
    columns = "l" * n_labels + "r" * (len(header) - n_labels)
    spans = [rf"\multicolumn{{{len([*run])}}}{{c}}{{{name}}}" for name, run in groupby(groups)]
    head = [r"\toprule", *(_line(cells) for cells in (spans, header) if cells), r"\midrule"]
    body = [*map(_line, rows), r"\bottomrule"]
    below = [rf"\par\noindent$^{{{k}}}$ {note}" for k, note in enumerate(notes, 1)]
    below = [r"\par\smallskip\raggedright\scriptsize", *below, r"\par"] if notes else []
    if sum(max(cell.count(r"\\") for cell in row) + 1 for row in rows) > _ROWS_ON_A_PAGE:
        begin = [rf"\begin{{longtable}}{{{columns}}}", rf"\caption{{{caption}}} \\"]
        lines = [*begin, *head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}"]
        lines = [r"\begingroup\footnotesize\tabcolsep=3pt", *lines, *below, r"\endgroup"]
    else:
        begin = [
            r"\begin{table}",
            r"\centering\footnotesize\tabcolsep=3pt",
            rf"\caption{{{caption}}}",
        ]
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\end{tabular}"]
        lines = [*begin, *tabular, *below, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def plain(text: str) -> str:
    """Users' text, which Matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")


def listed(labels: Sequence[str]) -> str:
    """Labels as the start of a sentence: "F-score, correctness and recall"."""
    *others, last = labels[0], *(label[0].lower() + label[1:] for label in labels[1:])
    return f"{', '.join(others)} and {last}" if others else last
