"""The command line: `robustpref init`, `run` and `rank`."""

import os
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path

from robustpref.cli import rank_arguments
from robustpref.errors import InputError, exit_on_refusal
from robustpref.files import write_text

_EXAMPLE = """examples:
  robustpref init
  robustpref run --cores 2
  robustpref rank ballots.soi
"""


def workflow_folder() -> Path:
    """A wheel carries the workflow. An editable install uses its checkout."""
    package = Path(__file__).parents[1]
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parents[1]


def init() -> None:
    config = Path("config.yaml")
    if os.path.lexists(config):
        raise InputError("config.yaml exists already. Move it away to start from the defaults")
    try:
        write_text(config, (workflow_folder() / "config.yaml").read_text(encoding="utf-8"))
    except OSError as error:
        raise InputError(f"cannot write config.yaml here: {error.strerror}") from None
    print("Wrote config.yaml. Edit it, then: robustpref run --cores 2")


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
    commands = parser.add_subparsers(dest="command", required=True)
    writes = "write a commented config.yaml into this folder"
    commands.add_parser("init", help=writes, description=writes)
    commands.add_parser("run", help="run the pipeline in this folder; arguments go to Snakemake")
    rank_arguments.describe(commands.add_parser("rank", help="order the labels of a rankings file"))
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # For a terminal without Unicode.
    with exit_on_refusal():
        if sys.argv[1:2] == ["run"]:
            run(sys.argv[2:])
        elif (arguments := parser.parse_args()).command == "init":
            init()
        else:
            from robustpref.cli.rank import rank

            try:
                rank(arguments)
                sys.stdout.flush()
            except BrokenPipeError:  # As under `| head`. Python would flush again at exit.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
