"""PrefLib's soc, soi, toc, toi and cat files: `# KEY: value` headers, then `count: 1,{4,3},2`.

Its earlier layout has the number of labels, `1,tea` for each, three totals such as `9,9,4`, and
then `4,1,3,2`. The totals are the voters, the sum of the counts, and the distinct orders.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np

from robustpref.core.errors import InputError, quoted
from robustpref.core.names import unquoted
from robustpref.readers.formats.text import numbered_lines
from robustpref.readers.rankings.judged import Judged
from robustpref.readers.table import Table

KINDS = ("soc", "soi", "toc", "toi", "cat")
_HEADER = re.compile(r"#\s*(DATA TYPE|NUMBER ALTERNATIVES)\s*:", re.IGNORECASE)
_PLACE = r"(?:[0-9]{1,9}|\{(?:[0-9]{1,9}(?:,[0-9]{1,9})*)?\})"
_ORDER = re.compile(rf"([0-9]{{1,12}}):((?:{_PLACE}(?:,{_PLACE})*)?)")


def is_preflib(text: str) -> bool:
    return _is_old(text) or bool(_HEADER.search(text[:10_000]))


def read_preflib(text: str, suffix: str) -> Judged:
    lines = _modernised(text) if _is_old(text) else dict(numbered_lines(text.split("\n")))
    header = {
        " ".join(key.upper().split()): (number, value.strip())
        for number, line in lines.items()
        if line.startswith("#")
        for key, _, value in [line[1:].partition(":")]
    }
    number, kind = header.get("DATA TYPE", (0, suffix if suffix in KINDS else "toi"))
    if (kind := kind.lower()) not in KINDS:
        raise InputError(f"line {number}: the data type {kind!r} is none of {', '.join(KINDS)}")
    names = _names(header)
    orderings, counts, rows = [], [], []
    for number, line in lines.items():
        if not line.startswith("#"):
            try:
                count, groups = _order(line, kind, names)
            except ValueError as fault:
                raise InputError(f"line {number}: {fault}") from None
            counts.append(count)
            rows.append(number)
            orderings.append(tuple(tuple(names.get(k, k) for k in group) for group in groups))
    _check_total(header, "NUMBER VOTERS", sum(counts), "voters")
    notes = [f"Read as PrefLib's {kind} format: {sum(counts):,} voters."]
    table = Table([], [], np.array(rows))
    return Judged(table, orderings, [*names.values()], np.array(counts, float), notes=notes)


def _names(header: dict[str, tuple[int, str]]) -> dict[int, str | int]:
    named = {
        int(found[1]): value or found[1]
        for key, (_, value) in header.items()
        if (found := re.fullmatch(r"ALTERNATIVE NAME ([0-9]{1,9})", key))
    }
    if not named:
        size = header.get("NUMBER ALTERNATIVES", (0, ""))[1]
        return {k: k for k in range(1, int(size) + 1)} if re.fullmatch(r"[0-9]{1,5}", size) else {}
    _check_total(header, "NUMBER ALTERNATIVES", len(named), "named alternatives")
    times = Counter(named.values())
    return {k: name if times[name] == 1 else f"{name} ({k})" for k, name in named.items()}


def _order(line: str, kind: str, names: Iterable[int]) -> tuple[int, list[list[int]]]:
    if not (found := _ORDER.fullmatch(re.sub(r"\s*([:,{}])\s*", r"\1", line))):
        expected = "a count and an order, as in 3: 1,{4,3},2"
        raise ValueError(f"found {quoted(line)}, expected {expected}")
    groups = [list(map(int, re.findall("[0-9]+", p))) for p in re.findall(_PLACE, found[2])]
    listed = [k for group in groups for k in group]
    if len(set(listed)) < len(listed):
        raise ValueError(f"alternative {Counter(listed).most_common(1)[0][0]} is listed twice")
    if names and (unknown := set(listed).difference(names)):
        raise ValueError(f"the header has no alternative {min(unknown)}")
    if kind in ("soc", "soi") and any(len(group) > 1 for group in groups):
        raise ValueError(f"a {kind} file has no ties")
    if kind in ("soc", "toc") and (absent := set(names).difference(listed)):
        raise ValueError(f"alternative {min(absent)} is missing, but a {kind} file ranks them all")
    return int(found[1]), groups


def _check_total(header: dict[str, tuple[int, str]], key: str, found: int, what: str) -> None:
    """A file that was cut short would otherwise pass."""
    number, stated = header.get(key, (0, ""))
    if stated and stated != str(found):
        raise InputError(f"line {number} states {stated} {what}, but the file has {found}")


def _is_old(text: str) -> bool:
    lines = [line.rstrip(",") for _, line in islice(numbered_lines(text.split("\n")), 1_003)]
    if not lines or not re.fullmatch("[1-9][0-9]{0,3}", lines[0]) or len(lines) < int(lines[0]) + 2:
        return False
    *names, totals = lines[1 : int(lines[0]) + 2]
    numbered = all(re.match(rf"({k}|{k + 1})\s*,", line) for k, line in enumerate(names))
    return numbered and len(names) > 1 and bool(re.fullmatch(r"[0-9]+(\s*,\s*[0-9]+){2}", totals))


def _modernised(text: str) -> dict[int, str]:
    """Its lines by number, as today's layout writes them."""
    (_, size), *lines = ((n, line.rstrip(",")) for n, line in numbered_lines(text.split("\n")))
    modern = {}
    for place, (number, line) in enumerate(lines):
        first, _, rest = line.partition(",")
        if place < int(size):
            modern[number] = f"# ALTERNATIVE NAME {first.strip()}: {unquoted(rest.strip())}"
        elif place == int(size):
            modern[number] = f"# NUMBER VOTERS: {rest.partition(',')[0]}"
        else:
            modern[number] = f"{first}:{rest}"
    return modern
