"""A method that ran under several settings stands in tables and figures once for each."""

import re
from collections.abc import Mapping

import pandas as pd

from robustpref.pages.text import escape, plain

_MARK = "|"


def as_contenders(metrics: pd.DataFrame) -> pd.DataFrame:
    """With such a method's settings in its name."""
    several = metrics.groupby("method")["variant"].transform("nunique") > 1
    return metrics.assign(
        method=metrics["method"].mask(several, metrics["method"] + _MARK + metrics["variant"])
    )


def first_variants(metrics: pd.DataFrame, *within: str) -> pd.DataFrame:
    """For what shows each method once."""
    firsts = metrics.groupby(["method", *within])["variant"].transform("first")
    return metrics[metrics["variant"] == firsts]


def method_of(contender: str) -> str:
    return contender.partition(_MARK)[0]


def named(contender: str, labels: Mapping[str, str], *, latex: bool = False) -> str:
    """A user's own method goes by its name."""
    method, _, variant = contender.partition(_MARK)
    text, variant = escape if latex else plain, re.sub(rf"\b{method}_", "", variant)
    return labels.get(method, text(method)) + (f" ({text(variant)})" if variant else "")


def apart(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """For CSV: those columns' settings, if there are any, stand in columns of their own."""
    for column in columns or ["method"]:
        if len(table) and table[column].str.contains(_MARK, regex=False).any():
            parts = table[column].str.partition(_MARK)
            table = table.assign(**{column: parts[0]})
            name = "variant" if column == "method" else f"{column}_variant"
            table.insert(list(table).index(column) + 1, name, parts[2])
    return table
