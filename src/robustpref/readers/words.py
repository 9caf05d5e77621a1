"""What the words in people's files mean, whatever the layout."""

import re

from robustpref.core.names import IDENTIFIERS, PEOPLE, fold, words_in
from robustpref.core.names import key_of as key_of

NO_VALUE = "? (missing)"  # ARFF's bare question mark. One in quotes is a value like any other.
# Cells in which the file itself says that it has no value.
FAULTS = frozenset(
    [NO_VALUE, "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"]
)
MISSING = ("na", "n/a", "#n/a", "#null!", "<na>", "nan", "null", "?", "-", ".", NO_VALUE)

BEST = {"best", "most", "top", "winner", "winning", "won", "chosen", "preferred", "better", "gold"}
BEST |= {"high", "highest", "strongest", "like", "favourite", "favorite"}
WORST = {"worst", "least", "bottom", "loser", "losing", "lost", "rejected", "dispreferred", "worse"}
WORST |= {"low", "lowest", "weakest", "dislike"}
REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks", "feedback", "timestamp"}
ORDINALS = {
    word: place
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "erste zweite dritte vierte fünfte",
        "premier deuxième troisième quatrième cinquième",
        "primero segundo tercero cuarto quinto",
    )
    for place, word in enumerate(words.split(), 1)
}
PLACE = "choice|preference|pref|place|position|rank|ranked|pick|priority|best|favou?rite"
PLACE += "|platz|wahl|choix"

_SUFFIX = r"st|nd|rd|th|er|re|e|ème|o|°|\.(?= )"
_ORDINAL = re.compile(
    rf"(?:(?:(\d{{1,4}}) ?(?:{_SUFFIX})|({'|'.join(ORDINALS)}))(?:[ -](?:{PLACE}))?"
    rf"|(?:#|no\.|(?:{PLACE}) ?#?) ?(\d{{1,4}}))(?: ?\(.*\))?"
    r"|(\d{1,4}) ?[-–=(:] ?(?:most|least|best|worst|highest|lowest|top|bottom)\b.*"
)
_PRESENT = re.compile(r"1([.,]0+)?(e\+00)?|y|yes|true|x|[×✓✔✗☑]", re.IGNORECASE)
_ABSENT = re.compile(r"0([.,]0+)?(e\+00)?|n|no|false|☐", re.IGNORECASE)


def is_present(cell: str) -> bool:
    return bool(_PRESENT.fullmatch(cell))


def is_absent(cell: str) -> bool:
    return bool(_ABSENT.fullmatch(cell))


def is_bit(cell: str) -> bool:
    return is_present(cell) or is_absent(cell)


def ordinal(cell: str) -> int | None:
    """The place that a whole cell names, as `2nd choice`, `Second`, `#2` and `Rank 2` do."""
    if not (found := _ORDINAL.fullmatch(fold(cell))):
        return None
    [word] = filter(None, found.groups())
    return int(word) if word.isdigit() else ORDINALS[word]


def names_a_count(name: str) -> bool:
    """As `Frequency` and `Number of ballots` do."""
    words = [word for word in words_in(name) if word not in ("number", "num", "no", "n", "of")]
    counted = ("count", "counts", "frequency", "freq", "votes", "voters", "ballots")
    return words in [[word] for word in counted] or words in (
        ["vote", "count"],
        ["ballot", "count"],
    )


def names_a_survey_weight(name: str) -> bool:
    return words_in(name) in ([kind, "weight"] for kind in ("survey", "sampling"))


def names_a_person(name: str) -> bool:
    """As `Respondent`, `rater_id` and `E-mail address` do."""
    words = [word for word in words_in(name) if word not in (*IDENTIFIERS, "e", "address")]
    return len(words) == 1 and words[0].removesuffix("id") in (*PEOPLE, "email", "mail")


def is_about_the_row(name: str) -> bool:
    """Whether a column's name says who answered or when, or announces a remark."""
    words = [word for word in words_in(name) if not word.isdecimal()]
    nouns = {"name", "date", "time", "email", "mail", "address", "number", "unnamed", "response"}
    nouns |= {"ballot", "index", *PEOPLE}
    qualifiers = {"first", "last", "start", "end", "completion", "e", "no", "nr"}
    named = not nouns.isdisjoint(words) and (nouns | qualifiers).issuperset(words)
    return named or words[-1:] in ([word] for word in ("id", *REMARKS)) or name == "(column 1)"
