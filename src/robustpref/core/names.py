"""Names as people type them, and as text that no terminal or spreadsheet obeys."""

import re
import unicodedata
from collections.abc import Sequence

NOTHING = ("", "-", "none", "nothing")  # Ways to write a bundle without items.
DIRECTIONS = {"higher": 1, "lower": -1, "any": 0}  # Which end of a number is the better.
PEOPLE = {"respondent", "participant", "subject", "user", "rater", "judge", "voter", "person"}
PEOPLE |= {"who", "worker", "reviewer", "taster", "customer", "student", "panelist", "annotator"}
IDENTIFIERS = {"id", "uid", "uuid", "name", "no", "nr", "number", "index", "idx", "key", "hash"}
QUOTED = r'"(?:[^"]|"")+"' + r"|'[^']+'"


def fold(name: str) -> str:
    """A name without the differences of case and spacing that nobody means."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def words_in(name: str) -> list[str]:
    """The words and numbers of a name, also of one like `ResponseId` or `alt_2`."""
    return re.findall(r"[^\W\d_]+|\d+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def some(values: Sequence[object], shown: int = 8) -> str:
    more = f" and {len(values) - shown:,} more" if len(values) > shown else ""
    return ", ".join(map(str, values[:shown])) + more


def printable(text: object) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in str(text))


def defused(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    runs = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if runs else cell


def in_quotes(name: str, always: bool = False) -> str:
    """A name as part of a list: in quotation marks, unless it reads back the same without."""
    plain = re.fullmatch(r"\w([\w =.%$€£/&-]*[\w.%])?", name) and name == " ".join(name.split())
    return (
        name
        if plain and not always and fold(name) not in NOTHING
        else '"{}"'.format(name.replace('"', '""'))
    )


def unquoted(part: str) -> str:
    if not re.fullmatch(QUOTED, part):
        return part
    return part[1:-1].replace('""', '"') if part[0] == '"' else part[1:-1]


def split_names(text: str, separator: str, unit: str = ".") -> list[str]:
    """The parts between matches of `separator`, still in any quotation marks. Nothing is parted
    within those marks, or within a match of `unit`."""
    part = rf"\s*({QUOTED})\s*(?:{separator}|\Z)|((?:{unit})*?)(?:{separator}|\Z)"
    parts = (found[1] or found[2].strip() for found in re.finditer(part, text, re.DOTALL))
    return list(filter(None, parts))


def key_of(cell: str) -> str | int:
    """Equal for two spellings of one label or code, such as `-99` and `−99.0`."""
    whole = re.fullmatch(r"([+-]?[0-9]{1,15})([.,]0+)?([eE]\+00)?", cell.replace("−", "-"))
    return int(whole[1]) if whole else fold(cell)
