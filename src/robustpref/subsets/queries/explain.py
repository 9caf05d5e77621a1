"""Why a verdict is what it is."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from robustpref.arrays import Bools, Floats
from robustpref.errors import InputError
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.preferences import describe_rows
from robustpref.subsets.learned import Learned
from robustpref.subsets.overview import LEAST_PROBABILITY
from robustpref.subsets.utility.terms import features

VERDICTS = {1: "better", -1: "worse", 0: "undecided"}
Record = dict[str, Any]


@dataclass(frozen=True)
class Explanation:
    """Everything is from a's side: a positive contribution or lead favours a."""

    a: str
    b: str
    verdict: str
    probability: float | None
    reason: str
    terms: list[Record] = field(default_factory=list)  # term, contribution, probability
    rows: list[Record] = field(default_factory=list)  # better, worse, better_row, worse_row
    utilities: list[Record] = field(default_factory=list)  # lead, weights

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        lines = [sentence(self.a, self.b, self.verdict, self.probability), self.reason]
        for term in self.terms:
            likely = term["probability"]
            doubt = f"  ({likely:.0%} likely to exist)" if likely is not None and likely < 1 else ""
            lines.append(f"  {term['contribution']:+z8.2f}  {term['term']}{doubt}")
        for row in self.rows:
            where = describe_rows(row["better_row"], row["worse_row"])
            lines.append(f"  {where}: {row['better']} over {row['worse']}")
        for utility in self.utilities:
            weights = ", ".join(f"{term} {w:+.4g}" for term, w in utility["weights"].items())
            lines.append(f"  The first leads by {utility['lead']:+.3g} with: {weights}")
        return lines


def sentence(a: str, b: str, verdict: str, probability: float | None) -> str:
    if verdict == "undecided":
        odds = "" if probability is None else f" ({percent(probability)} that the first is better)"
        return f"Undecided between {a} and {b}{odds}."
    if probability is None:
        return f"{a} is {verdict} than {b}."
    sure = probability if verdict == "better" else 1 - probability
    return f"{a} is {verdict} than {b} (probability {percent(sure)})."


def percent(share: float) -> str:
    """Draws cannot show certainty."""
    return "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"


def explain(learned: Learned, a: Bools, b: Bools) -> Explanation:
    pair, items = (a[None], b[None]), learned.preferences.items
    verdict, chances = int(learned.verdicts(*pair)[0]), learned.probability(*pair)
    probability = None if chances is None else float(chances[0])
    head = describe(a, items), describe(b, items), VERDICTS[verdict], probability
    if (a == b).all():
        return Explanation(*head, "They hold the same items.")
    if learned.process:
        raise InputError("gp has no terms to explain a verdict by; fit with the method sparse")
    if learned.repair is None:
        return Explanation(*head, _reason(learned, a, b, verdict), _contributions(learned, a, b))
    if verdict:
        reason = "Given the terms, these rows force it, and none of them can be spared:"
        if learned.mistakes:
            reason = f"Others stand in for any {learned.mistakes} that may be wrong. {reason}"
        better, worse = (a, b) if verdict > 0 else (b, a)
        return Explanation(*head, reason, rows=_forcing_rows(learned, better, worse))
    if not any(_gap(order.theta, a, b).any() for order in learned.orders):
        return Explanation(*head, "No selected term tells them apart.")
    utilities = [_witness(learned, a, b, sign) for sign in (1, -1)]
    but = f", but for up to {learned.mistakes} mistakes," * bool(learned.mistakes)
    reason = f"These two utilities fit all the preferences that were kept{but} and disagree:"
    return Explanation(*head, reason, utilities=utilities)


def _reason(learned: Learned, a: Bools, b: Bools, verdict: int) -> str:
    heading = f"What each term adds to the first one's lead, in {learned.unit_name}:"
    if verdict or not (learned.posterior and learned.rule):
        return heading
    [lead], rule = learned.posterior.gaps(a[None], b[None])[0], learned.rule
    if abs(lead) <= rule.width:
        size, width = np.array([abs(lead), rule.width]) * learned.posterior.unit
        return f"The gap of {size:.2g} is too small to notice: that takes {width:.2g}. {heading}"
    return f"A verdict needs a probability of {rule.cutoff:.0%}. {heading}"


def _contributions(learned: Learned, a: Bools, b: Bools) -> list[Record]:
    """They sum to the mean lead."""
    utility, items = learned.utility(), learned.preferences.items
    shares = _gap(utility.theta, a, b) * utility.weights
    likely = learned.posterior.inclusion if learned.posterior else None
    shown = (shares != 0) & (True if likely is None else likely >= 2 * LEAST_PROBABILITY)
    records: list[Record] = [
        {
            "term": describe(utility.theta[j], items),
            "contribution": float(shares[j]),
            "probability": None if likely is None else float(likely[j]),
        }
        for j in sorted(np.flatnonzero(shown), key=lambda j: -abs(shares[j]))
    ]
    if rest := float(shares[~shown].sum()):
        records.append(
            {"term": "all unlikely interactions", "contribution": rest, "probability": None}
        )
    return records


def _gap(theta: Bools, a: Bools, b: Bools) -> Floats:
    return (features(a[None], theta) - features(b[None], theta))[0]


def _forcing_rows(learned: Learned, better: Bools, worse: Bools) -> list[Record]:
    """Start from one proof for each θ, and drop each row that the rest can do without."""
    preferences, kept = learned.preferences, learned.orders[0].pairs
    # A scored row takes part in many preferences. Any other row is one.
    units = preferences.pairs[kept] if preferences.kind == "scores" else kept[:, None]

    def proofs(usable: Bools | None) -> list[int] | None:
        found = [o.cone.decide(_gap(o.theta, better, worse), usable) for o in learned.orders]
        refuted = any(utility is not None for _, utility in found)
        return None if refuted else sorted({row for rows, _ in found for row in rows.tolist()})

    proof = proofs(None) or []
    for unit in (needed := np.unique(units[proof])).copy():
        fewer = needed[needed != unit]
        if (smaller := proofs(np.asarray(np.isin(units, fewer).all(axis=1)))) is not None:
            needed, proof = fewer, smaller
    strict, records = preferences.strict, []
    for pair in kept[proof]:
        names = [describe(strict.alternatives[i], preferences.items) for i in strict.pairs[pair]]
        rows = strict.stated_rows[np.argmax(strict.stated_pair == pair)].tolist()
        keys = "better", "worse", "better_row", "worse_row"
        records.append(dict(zip(keys, [*names, *rows], strict=True)))
    return sorted(records, key=lambda record: (record["better_row"], record["worse_row"]))


def _witness(learned: Learned, a: Bools, b: Bools, sign: int) -> Record:
    """An admissible utility that favours that side, or failing that one that ties them."""
    found = []
    for order in learned.orders:
        gap = _gap(order.theta, a, b)
        inside = order.cone.utility / np.linalg.norm(order.cone.utility)
        edge = order.refute(-sign * gap) if gap.any() else 0 * inside
        if edge is not None:  # It may tie some preferences, so step toward one that ties none.
            step = min(1.0, abs(gap @ edge) / (2 * abs(gap @ inside) + 1e-9)) if gap.any() else 1.0
            weights = edge + step * inside
            found.append((order.theta, weights / np.abs(weights).max(), gap))
    theta, weights, gap = max(found, key=lambda each: sign * each[2] @ each[1])
    names = (describe(term, learned.preferences.items) for term in theta)
    return {
        "lead": float(gap @ weights),
        "weights": dict(zip(names, weights.tolist(), strict=True)),
    }
