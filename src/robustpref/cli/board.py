"""Plain `robustpref rank`: a leaderboard."""

from argparse import Namespace
from collections.abc import Iterator
from math import isinf
from typing import Any

from robustpref.cli import orders
from robustpref.cli.output import emit, table, wrapped
from robustpref.cli.progress import showing
from robustpref.cli.saving import save_page, save_records, wrote
from robustpref.labels.boards.board import Leaderboard
from robustpref.labels.data import Rankings
from robustpref.labels.names import NEXT_VOTES, SCALES
from robustpref.pages.board import standings as words
from robustpref.pages.board.standings import Standings


def show_boards(data: Rankings, arguments: Namespace, max_error: float) -> None:
    scale, notes = arguments.scale or "log", []
    with showing("Ranking"):
        standings = Standings.of(data, max_error, arguments.advantage)
    if arguments.hasse:
        [board] = standings.boards
        what = f"The pairs settled with {words.confidence(board.max_error)} confidence"
        notes = orders.draw(arguments.hasse, board.order, board.labels, board.strengths, what)
    if arguments.output:
        save_records(arguments.output, standings.rows(scale))
    if arguments.report:
        from robustpref.pages.board.page import render

        votes = NEXT_VOTES if arguments.next is None else arguments.next
        save_page(arguments.report, render(standings, scale, votes, arguments.file.stem))
    notes, votes = [*standings.notes, *notes], arguments.next or 0
    if not arguments.json:
        lines = [line for each in standings.named() for line in _lines(*each, scale, votes)]
        emit(
            False,
            None,
            [
                *lines,
                *wrapped([words.legend(standings.boards[0].max_error, scale), *notes]),
                *wrote(arguments.output, arguments.report, arguments.hasse),
            ],
        )
    elif standings.groups:
        boards = [{"group": g, **_as_json(b, scale, votes)} for g, b in standings.named()]
        emit(True, {"by": arguments.by, "boards": boards, "notes": notes}, ())
    else:
        result = _as_json(standings.boards[0], scale, votes)
        emit(True, result | {"notes": [*notes, *result["notes"]]}, ())


def _finite(value: Any) -> Any:
    """Neither JSON nor a spreadsheet has an infinity."""
    return None if isinstance(value, float) and isinf(value) else value


def _as_json(board: Leaderboard, scale: str, votes: int) -> dict[str, Any]:
    origin, unit = SCALES[scale]
    scores = {"scores": board.log_strengths, "lower": board.lower, "upper": board.upper}
    arrays = ("strengths", "log_strengths", "best_rank", "worst_rank", "tiers")
    gains = [_finite(unit * value) for value in board.advantage]
    return {
        "labels": board.labels,
        **{name: getattr(board, name).tolist() for name in arrays},
        "scale": scale,
        **{
            name: list(map(_finite, (origin + unit * own).tolist())) for name, own in scores.items()
        },
        "votes": board.counts.tolist(),
        "max_error": board.max_error,
        **orders.relation(board.order, board.labels),
        "advantage": dict(zip(["score", "lower", "upper"], gains, strict=False)) or None,
        "circular": board.circular,
        "clusters": board.clusters,
        "shortage": board.shortage,
        "next": board.next_pairs(votes),
        "notes": board.notes,
    }


def _lines(group: Any, board: Leaderboard, scale: Any, votes: int) -> Iterator[str]:
    if group is not None:
        yield from wrapped([f"== {group} ==", ""])
    header = ["Rank", "Label", "Could be", "Tier", words.score_name(scale), "Interval", "Votes"]
    rows = [
        [
            *(str(row["rank"]), str(row["label"]), words.ranks(row), str(row["tier"])),
            words.number(row["score"], scale),
            " to ".join(words.number(row[end], scale) for end in ("lower", "upper")),
            words.count(row["votes"]),
        ]
        for row in board.rows(scale)
    ]
    yield from table(header, rows, names=1)
    yield from wrapped(["", *words.findings(board, scale), *board.notes, ""])
    if suggested := words.next_votes(board, votes):
        pairs = (f"{times:5,} × {first} against {second}" for first, second, times in suggested)
        yield from wrapped([f"To settle the most with {votes:,} more, vote on:", *pairs, ""])
    elif votes and board.lacks_prompts:
        yield from wrapped(["No votes are suggested, since it is prompts that are lacking.", ""])
