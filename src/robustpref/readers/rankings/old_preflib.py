"""PrefLib's earlier layout: the number of labels, `1,tea` for each, `9,9,4`, then `4,1,3,2`.

The three totals are the voters, the sum of the counts, and the distinct orders.
"""

import re
from itertools import islice

from robustpref.core.names import unquoted
from robustpref.readers.formats.text import numbered_lines


def is_old_preflib(text: str) -> bool:
    lines = [line.rstrip(",") for _, line in islice(numbered_lines(text), 1_003)]
    if not lines or not re.fullmatch("[1-9][0-9]{0,3}", lines[0]) or len(lines) < int(lines[0]) + 2:
        return False
    *names, totals = lines[1 : int(lines[0]) + 2]
    numbered = all(re.match(rf"({k}|{k + 1})\s*,", line) for k, line in enumerate(names))
    return numbered and len(names) > 1 and bool(re.fullmatch(r"[0-9]+(\s*,\s*[0-9]+){2}", totals))


def modernised(text: str) -> dict[int, str]:
    """Its lines by number, as today's layout writes them."""
    (_, size), *lines = ((number, line.rstrip(",")) for number, line in numbered_lines(text))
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
