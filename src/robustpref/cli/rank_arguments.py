"""The arguments of `robustpref rank`, apart from its work so that --help loads no NumPy."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from robustpref.cli import file_arguments
from robustpref.rankings.names import RANKERS

_EXAMPLES = """examples:
  robustpref rank ballots.soi --beta 0.15 --hasse order.png
  robustpref rank survey.xlsx --layout ranks --columns tea,coffee,juice
  robustpref rank people.csv --features age,town --predict newcomers.csv
"""


def describe(parser: ArgumentParser) -> None:
    parser.description = (
        "Fit Plackett–Luce strengths to a file of rankings, and say which labels\n"
        "the data order. With features, predict rankings for new rows."
    )
    parser.epilog, parser.formatter_class = _EXAMPLES, RawDescriptionHelpFormatter
    parser.set_defaults(job="rank:rank")
    add = parser.add_argument
    add("file", type=Path, help="PrefLib, KEBI, xarff, a>b=c strings, or a CSV or XLSX table")
    add("--beta", type=float, default=0.5, help="from 0 to 1; lower abstains more (default 0.5)")
    add("--json", action="store_true", help="print JSON")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--hasse", type=Path, metavar="PICTURE", help="draw the order to a PNG, PDF or SVG file")
    add("--predict", type=Path, metavar="NEW", help="a file of new rows with the same features")
    parser.add_argument("--method", choices=RANKERS, help="for --predict (default auto)")
    parser.add_argument("--seed", type=int, default=0, help="for --predict")
    file_arguments.of_rankings(parser)
    file_arguments.of_any_file(parser)
