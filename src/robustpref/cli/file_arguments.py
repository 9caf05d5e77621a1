"""The flags that say how to read a file, which `fit`, `rank` and `check` share."""

import csv
from argparse import Action, ArgumentParser
from typing import Any


def of_bundles(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("a row per rated bundle, or per person").add_argument
    add("--score", metavar="COLUMN", help="of numbers, or of named tiers")
    add("--best", choices=["highest", "lowest"], help="needed unless the column's name tells")
    add("--tiers", type=names, metavar="S,A,B", help="their names, best first")
    add("--skip-unrated", action="store_const", const=True, help="leave out rows without an answer")
    add("--profiles", metavar="FILE", help="a table of the bundles that were rated")
    add("--profiles-sheet", metavar="SHEET", help="of that workbook")

    add = parser.add_argument_group("a row per pair").add_argument
    add("--first", type=_side, metavar="COLUMNS", help='one column, a list, or a pattern: "left_*"')
    add("--second", type=_side, metavar="COLUMNS", help="the worse, unless other columns tell")
    add("--winner", metavar="COLUMN", help="names a side, as first, left, A or 1; or a tie")
    for outcome in ("wins", "losses", "ties"):
        add(f"--{outcome}", metavar="COLUMN", help=f"counts the first one's {outcome}")

    add = parser.add_argument_group("choices: a row per option, or per task").add_argument
    add("--choice", metavar="COLUMN", help="marks or names the chosen option; -1 marks the worst")
    add("--group", metavar="COLUMN", help="is the same for a task's rows, if it has several")
    add("--worst", metavar="COLUMN", help="marks or names the worst option")
    add("--option", metavar="COLUMN", help="holds the numbers or names that the choice refers to")
    add("--option-names", type=names, metavar="A,B", help="as in the columns of a row per task")
    add("--available", metavar="COLUMN", help="is 0 for an option that was not on offer")
    add("--none", metavar="COLUMN[=VALUE]", help='marks the option "none of these"')
    add("--unanswered", choices=["skip", "none"], help="tasks without a choice (default skip)")

    add = parser.add_argument_group("the items, which are otherwise found").add_argument
    add("--items", type=names, metavar="A,B", help="their columns, or names for a bit string")
    add("--alternative", type=_side, metavar="COLUMN", help="of bit strings, or of lists of items")
    add("--separator", metavar="TEXT", help="between the items of such a list")
    add("--categories", type=names, metavar="A,B", help="columns with an item for each value")
    of_numbers(add)
    add(
        "--bins", type=_bins, metavar="A=3,B", help="numeric columns to cut into ranges (default 3)"
    )
    add("--ignore", type=names, metavar="A,B", help="columns that are no items")
    add(
        "--exclusive",
        type=names,
        action="append",
        metavar="A,B",
        help="items that never go together; repeat it for each group, or give '' to look for none",
    )

    add = parser.add_argument_group("who judged").add_argument
    add("--respondent", metavar="COLUMN", help="says who; all but hierarchical pool them")
    add("--only", metavar="WHO", help="use this respondent alone")


def of_numbers(add: Any) -> None:
    add(
        "--numbers",
        type=names,
        action=_Directions,
        metavar="A=lower,B=higher,C=any",
        help="numbers to use, each with the end that is better",
    )
    add(
        "--linear",
        type=names,
        action="extend",
        metavar="A,B",
        help="numbers whose worth is a straight line",
    )


def of_rankings(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("rankings").add_argument
    add(
        "--layout",
        choices=["ranks", "orderings", "strings", "lists", "pairs", "votes"],
        help="needed for bare numbers. ranks: a column per label; orderings: a column per place",
    )
    add("--columns", type=names, metavar="A,B", help="those with the rankings (default all)")
    add("--features", type=_features, metavar="A,B|N", help="by name, or the first N columns")
    add("--unlisted", choices=["unranked", "last"], help="labels that a ranking leaves out")
    add(
        "--order",
        type=lambda text: text.replace("-", "_"),
        choices=["best_first", "worst_first"],
        help="whether place 1 is the best (the default) or the worst",
    )
    add("--labels", type=names, metavar="A,B", help="names that are labels, however they look")
    add("--header", choices=["yes", "no"], help="without one, columns are named 1, 2, …")
    add(
        "--cluster",
        type=names,
        action="extend",
        metavar="A,B|none",
        help="the voters and prompts, whose votes may be alike (found by their names)",
    )
    add("--by", metavar="COLUMN", help="a leaderboard for each of its values")
    add("--neutral", metavar="COLUMN", help="marks the votes in which no side had an advantage")


def of_any_file(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the file").add_argument
    add("--missing", type=names, metavar="A,B", help="cells that mean no answer, such as -99")
    add("--weight", metavar="COLUMN", help="how many times each row counts")
    add("--survey-weight", metavar="COLUMN", help="whom a row stands for; it adds no evidence")
    add("--decimal", choices=["point", "comma"], help="the decimal mark, where 1,200 leaves doubt")
    add("--start-row", type=int, metavar="N", help="the first row below the header")
    add("--winner-codes", type=names, metavar="A,B,T", help="a winner's words: first, second, tie")
    add("--sheet", help="of a workbook that has several")


def of_outputs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace a file though it may hold something typed"
    )


class _Directions(Action):
    """The flag may be repeated."""

    def __call__(self, parser: Any, namespace: Any, listed: Any, flag: Any = None) -> None:
        parts = (each.rpartition("=") if "=" in each else (each, "", "any") for each in listed)
        given = {column.strip(): direction for column, _, direction in parts}
        setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | given)


def names(text: str) -> list[str]:
    lines = [" ".join(text.splitlines())]
    return [name.strip() for name in next(csv.reader(lines, skipinitialspace=True), [])]


def _side(text: str) -> str | list[str]:
    return listed[0] if len(listed := names(text)) == 1 else listed


def _bins(text: str) -> dict[str, str]:
    parts = (name.rpartition("=") if "=" in name else (name, "", "3") for name in names(text))
    return {column.strip(): count for column, _, count in parts}


def _features(text: str) -> int | list[str]:
    return int(text) if text.isdecimal() else names(text)
