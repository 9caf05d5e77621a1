"""The `robustpref` command: its parser, and the two commands that serve the pipeline."""

import os
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from robustpref.cli import rank_arguments, subsets_arguments
from robustpref.errors import InputError, SolverError, exit_on_refusal
from robustpref.files import save_text

_EXAMPLE = """examples:
  robustpref init --example
  robustpref fit bundles.csv --score Tier --tiers S,A,B,C,D --report report.html
  robustpref compare model.json "wifi,pool" "gym"
  robustpref rank ballots.soi
  robustpref init && robustpref run --cores 2
"""


def workflow_folder() -> Path:
    """A wheel carries the workflow. An editable install uses its checkout."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def init(arguments: Namespace) -> None:
    if arguments.example:
        from robustpref.analyst.example import example_csv

        path, text = Path("bundles.csv"), example_csv()
        advice = "It is generated. Try: robustpref fit bundles.csv --score Tier --tiers S,A,B,C,D"
    else:
        path = Path("config.yaml")
        text = (workflow_folder() / path).read_text(encoding="utf-8")
        advice = "Edit it, then: robustpref run --cores 2"
    if os.path.lexists(path):
        raise InputError(f"{path} exists already. Move it away to start afresh")
    save_text(path, text)
    print(f"Wrote {path}. {advice}")


def run(arguments: Sequence[str]) -> None:
    snakemake = [
        sys.executable,
        "-m",
        "snakemake",
        f"--snakefile={workflow_folder() / 'Snakefile'}",
    ]
    arguments = list(arguments)
    for place, flag in enumerate(arguments[:-1], 1):  # Without a checkout, use the wheel's profile.
        packaged = workflow_folder() / arguments[place]
        if flag == "--profile" and packaged.is_dir() and not Path(arguments[place]).exists():
            arguments[place] = str(packaged)
    os.execv(sys.executable, [*snakemake, *arguments])  # So signals reach Snakemake itself.


def main() -> None:
    parser = ArgumentParser(
        prog="robustpref",
        description="Learn preferences, and know when not to answer.",
        epilog=_EXAMPLE,
        formatter_class=RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    subsets_arguments.add_commands(commands)
    rank_arguments.describe(commands.add_parser("rank", help="order the labels of a rankings file"))
    writes = "write the pipeline's commented config.yaml into this folder"
    starter = commands.add_parser(
        "init", help=writes, description=writes, epilog="example: robustpref init --example"
    )
    starter.add_argument("--example", action="store_true", help="write the tutorial's data instead")
    starter.set_defaults(job="main:init")
    commands.add_parser("run", help="run the pipeline in this folder; arguments go to Snakemake")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a terminal without Unicode.
    with exit_on_refusal():
        if sys.argv[1:2] == ["run"]:
            run(sys.argv[2:])
        else:
            _dispatch(parser.parse_args())


def _dispatch(arguments: Namespace) -> None:
    """A command's module is imported only now, which keeps the others quick."""
    module, _, function = arguments.job.partition(":")
    try:
        getattr(import_module(f"robustpref.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # As under `| head`. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except SolverError as error:
        raise SystemExit(f"robustpref: {error}") from None
    except KeyboardInterrupt:
        print("\nrobustpref: interrupted. Saved files are whole.", file=sys.stderr, flush=True)
        os._exit(130)  # A thread may be compiling, and Python would wait for it.
