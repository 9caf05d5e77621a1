"""What the words in people's files mean, whatever the layout."""

import re

from robustpref.names import fold

NO_VALUE = "? (missing)"  # ARFF's bare question mark. One in quotes is a value like any other.
# Cells in which the file itself says that it has no value.
FAULTS = frozenset(
    [NO_VALUE, "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"]
)
MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null", "?", "-", NO_VALUE)

BEST = frozenset(["best", "most", "top", "winner", "won", "chosen", "better", "gold", "highest"])
WORST = frozenset(["worst", "least", "bottom", "loser", "lost", "rejected", "worse", "lowest"])
PEOPLE = {
    "respondent",
    "participant",
    "subject",
    "user",
    "rater",
    "judge",
    "voter",
    "person",
    "who",
}
PEOPLE |= {"worker", "reviewer", "taster", "customer", "student", "panelist", "annotator"}
REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks", "feedback", "timestamp"}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
ORDINALS = {word: place for place, word in enumerate(_ORDINALS.split(), 1)}
PLACE = "choice|preference|pref|place|position|rank|ranked|pick|priority|best|favou?rite"

_ORDINAL = re.compile(
    rf"(?:(?:(\d{{1,4}}) ?(?:st|nd|rd|th)|({'|'.join(ORDINALS)}))(?:[ -](?:{PLACE}))?"
    rf"|(?:#|no\.|(?:{PLACE}) ?#?) ?(\d{{1,4}}))(?: ?\(.*\))?"
    r"|(\d{1,4}) ?[-–=(:] ?(?:most|least|best|worst|highest|lowest|top|bottom)\b.*"
)
_PRESENT = re.compile(r"1([.,]0+)?|y|yes|true|x|[×✓✔✗☑]", re.IGNORECASE)
_ABSENT = re.compile(r"0([.,]0+)?|n|no|false|☐", re.IGNORECASE)


def is_present(cell: str) -> bool:
    return bool(_PRESENT.fullmatch(cell))


def is_absent(cell: str) -> bool:
    return bool(_ABSENT.fullmatch(cell))


def is_bit(cell: str) -> bool:
    return is_present(cell) or is_absent(cell)


def words_in(name: str) -> list[str]:
    """The words and numbers of a name, also of one like `ResponseId` or `alt_2`."""
    return re.findall(r"[^\W\d_]+|\d+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def ordinal(cell: str) -> int | None:
    """The place that a whole cell names, as `2nd choice`, `Second`, `#2` and `Rank 2` do."""
    if not (found := _ORDINAL.fullmatch(fold(cell))):
        return None
    [word] = filter(None, found.groups())
    return int(word) if word.isdigit() else ORDINALS[word]


def key_of(cell: str) -> str | int:
    """Equal for two spellings of one label or code, such as `-99` and `−99.0`."""
    whole = re.fullmatch(r"([+-]?[0-9]{1,15})([.,]0+)?", cell.replace("−", "-"))
    return int(whole[1]) if whole else fold(cell)


def is_about_the_row(name: str) -> bool:
    """Whether a column's name says who answered or when, or announces a remark."""
    words = [word for word in words_in(name) if not word.isdecimal()]
    known = {"name", "date", "time", "email", "mail", "address", "no", "nr", "number", "unnamed"}
    known |= {*PEOPLE, "response", "ballot", "start", "end", "completion", "first", "last", "e"}
    return bool(words) and (
        words[-1] in ("id", *REMARKS)
        or (known.issuperset(words) and not set(words) <= {"first", "last", "e", "no"})
    )
