"""A guess in the making, and what the name of a column says about its role in any layout."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from shlex import quote
from typing import Any, Generic, TypeAlias, TypeVar

from robustpref.core.names import IDENTIFIERS, PEOPLE, words_in
from robustpref.readers.flags import as_text
from robustpref.readers.roles import FileLayout, RankingsLayout, SubsetsLayout

L = TypeVar("L", bound=FileLayout)

REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks", "feedback", "timestamp"}
WINNER = re.compile(r"(wins?|winner|won|choice|chosen|preferred|result|outcome|verdict)(?![a-z])")
_COUNT = re.compile("((vote|ballot) )?count|counts|freq(uency)?|voter?s|ballots")
# Only a whole name settles the direction: `Penalty score` and `Downvotes` do not.
_MORE_IS_BETTER = re.compile(
    r"((overall|average|avg|mean|median|user|customer|my|your|star) )*"
    r"(ratings?|scores?|stars|points|utility|liking|satisfaction|(up ?)?votes|likes"
    r"|wins|win ?(rate|percent|percentage|pct))"
    r"( (liking|rating|score))?( [01]( to)? \d+| out of \d+)?"
)


@dataclass
class Guess(Generic[L]):
    layout: L
    reasons: dict[str, str] = field(default_factory=dict)  # Why each unused column is so.
    notes: list[str] = field(default_factory=list)

    def set(self, **options: Any) -> None:
        fixed = {key: tuple(own) if type(own) is list else own for key, own in options.items()}
        self.layout = self.layout.but(**fixed)


Ranked: TypeAlias = Guess[RankingsLayout]
Bundled: TypeAlias = Guess[SubsetsLayout]


def listed(names: Iterable[object]) -> str:
    """As the value of a flag, for advice that can be pasted."""
    return quote(as_text([*map(str, names)]))


def says_more_is_better(name: str) -> bool:
    return bool(_MORE_IS_BETTER.fullmatch(" ".join(words_in(name)))) and name[:1] not in "-−"


def names_a_count(name: str) -> bool:
    """As `Frequency` and `Number of ballots` do."""
    words = [word for word in words_in(name) if word not in ("number", "num", "no", "n", "of")]
    return bool(_COUNT.fullmatch(" ".join(words)))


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
