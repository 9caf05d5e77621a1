"""The arguments of the commands on subsets, apart from their work so that --help loads no NumPy."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any

from robustpref.cli.command import Command
from robustpref.readers.flags import OF_ANY_TABLE, names

_BUNDLE = 'its items, as "wifi,pool,price=7.5"; "" has none'
_PERSONAL = "compare explain best importance willingness-to-pay next shares"
_WRITES = {
    "fit": "the model (default model.json)",
    "ask": "save the updated model here instead",
    "next": "also write a form to fill in: CSV, TSV or XLSX",
}
FORCE = "replace a file though it may hold something typed"


def add_commands(commands: Any) -> None:
    def command(name: str, job: str, purpose: str, *examples: str) -> Command:
        parser: Command = commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog="examples:\n" + "\n".join(f"  robustpref {name} {each}" for each in examples),
            formatter_class=RawDescriptionHelpFormatter,
        )
        parser.set_defaults(job=job)
        if name != "fit":
            parser.add_argument("model", type=Path, help="a file that fit wrote")
        if name in _PERSONAL.split():
            parser.add_argument("--respondent", metavar="ID", help="for this person, not everyone")
        writes = _WRITES.get(name, "write the table as CSV, TSV or XLSX")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=writes)
        parser.add_argument("--force", action="store_true", help=FORCE)
        if name in ("compare", "best", "shares"):
            parser.halves, parser.only = ("bundles",), OF_ANY_TABLE
        parser.add_argument("--json", action="store_true", help="print JSON")
        return parser

    _fit(
        command(
            "fit",
            "fit:run",
            "learn from a file of rated, compared or chosen bundles",
            "bundles.csv --score Rating --output model.json",
            "bundles.xlsx --score Tier --tiers S,A,B,C,D --report report.html",
            "duels.csv --first left --second right --winner winner",
            "survey.csv --choice chosen --group task --respondent id --numbers price=lower",
        )
    )

    examples: tuple[str, ...]
    examples = 'model.json "wifi,pool" "gym"', "model.json --pairs pairs.csv --output verdicts.csv"
    add = command(
        "compare", "queries:compare", "say which of two bundles is better", *examples
    ).add_argument
    add("a", nargs="?", help=f"a bundle: {_BUNDLE}")
    add("b", nargs="?", help="another")
    add("--pairs", type=Path, metavar="FILE", help="a table with two bundles in each row")
    add("--first", default="first", metavar="COLUMN", help="of that table (default first)")
    add("--second", default="second", metavar="COLUMN", help="(default second)")

    add = command(
        "explain", "queries:explain", "give the reasons for a verdict", examples[0]
    ).add_argument
    add("a", help=f"a bundle: {_BUNDLE}")
    add("b", help="another")

    examples = (
        "model.json --max-size 4 --require wifi --forbid pets",
        "model.json --costs pool=30,spa=45,gym=10 --budget 60",
        "model.json --among products.csv --costs price=1 --budget 200",
    )
    add = command(
        "best", "queries:best", "find the best bundles within limits", *examples
    ).add_argument
    add("--top", type=int, default=5, metavar="N", help="how many (default 5)")
    add("--require", action="append", default=[], metavar="A,B", help="items that each must have")
    add("--forbid", action="append", default=[], metavar="A,B", help="items that none may have")
    add("--max-size", type=int, metavar="N", help="the most items, not counting categories")
    add("--costs", type=_costs, metavar="A=3,B=5", help="per unit for a number; the rest are free")
    add("--budget", type=float, help="the most that a bundle may cost")
    add("--among", type=Path, metavar="FILE", help="consider only the rows of this table")

    command("importance", "worth:importance", "say how much each attribute matters", "model.json")
    purpose = "say what each attribute is worth in money"
    add = command(
        "willingness-to-pay", "worth:willingness_to_pay", purpose, "model.json price"
    ).add_argument
    add("number", help="the price, or any other number")
    add("--by", metavar="ATTRIBUTE", help="give the worths for each of its levels")

    examples = "model.json products.csv", "model.json products.csv --sweep price --values 99,149"
    _shares(command("shares", "people:shares", "simulate the shares of some products", *examples))
    purpose, example = "list each respondent's part-worths", "model.json --output people.csv"
    add = command("people", "people:people", purpose, example).add_argument
    add("--interval", type=float, metavar="SHARE", help="add intervals, such as 0.9")
    command("segments", "people:segments", "describe the groups of respondents", "model.json")

    add = command(
        "next",
        "queries:next_questions",
        "say what to rate or compare next",
        "model.json --count 10",
    ).add_argument
    add("--count", type=int, default=5, metavar="N", help="how many questions (default 5)")

    examples = (
        "model.json",
        "new.json --items wifi,pool,gym,spa --count 30",
        "new.json --levels view=sea,park --ranges price=80..200 --numbers price=lower",
    )
    asking = command("ask", "ask:run", "put those questions here, and update the model", *examples)
    add = asking.add_argument
    add("--items", type=names, metavar="A,B", help="to start without a model")
    add(
        "--levels",
        type=_levels,
        action="append",
        default=[],
        metavar="A=X,Y",
        help="a category to start with; repeat it for each",
    )
    add(
        "--ranges",
        type=_ranges,
        action="extend",
        default=[],
        metavar="A=1..9,B=0..5",
        help="numbers to start with",
    )
    asking.halves, asking.only = ("bundles",), ("numbers", "linear")
    asking.set_defaults(numbers=None, linear=None)
    add(
        "--answers", type=Path, metavar="FILE", help="kept and resumed (default MODEL.answers.json)"
    )
    add("--count", type=_positive, metavar="N", help="stop after this many answers")


def _fit(parser: Command) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a table, such as CSV, XLSX or SPSS; or a model, to fit again")
    add("--report", type=Path, metavar="HTML", help="also write a page, with a held-out test")
    add("--report-ids", action="store_true", help="list the respondents in that page, by their ids")
    add("--method", help="sparse (default), hierarchical, ror_analytic, gp, lasso, …")
    add(
        "--max-error",
        type=float,
        metavar="SHARE",
        help="of verdicts that may be wrong (default 0.05)",
    )
    add(
        "--calibration",
        choices=["posterior", "held_out"],
        type=lambda text: text.replace("-", "_"),
        help="wrong against the settled preference (default), or against new answers",
    )
    add("--seed", type=int, help="(default 0)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="an option of config.yaml")
    parser.halves = ("bundles",)
    parser.set_defaults(output=Path("model.json"))


def _shares(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a table with a row per product, and the survey's own columns")
    add("--without-none", action="store_true", help='leave out "none", though the survey had it')
    add("--sweep", metavar="ATTRIBUTE", help="vary this in one product")
    add("--values", type=names, metavar="A,B", help="its values (default: those seen)")
    add("--row", type=int, metavar="N", help="that product's row; the header is row 1")


def _costs(text: str) -> dict[str, float]:
    try:
        return {
            name.strip(): float(cost)
            for name, _, cost in (each.rpartition("=") for each in names(text))
        }
    except ValueError:
        raise ArgumentTypeError("write them as pool=30,spa=4.5") from None


def _levels(text: str) -> tuple[str, list[str]]:
    name, sign, values = text.partition("=")
    if not sign:
        raise ArgumentTypeError("write them as view=sea,park")
    return name.strip(), names(values)


def _ranges(text: str) -> list[tuple[str, tuple[float, float]]]:
    parts = (each.rpartition("=") for each in names(text))
    try:
        ends = [(name.strip(), span.split("..")) for name, _, span in parts]
        return [(name, (float(low), float(high))) for name, (low, high) in ends]
    except ValueError:
        raise ArgumentTypeError("write them as price=80..200,size=1..5") from None


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError("should be a whole number, 1 or more")
    return int(text)
