"""What a reader of a board should know about it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from robustpref.arrays import Bools
from robustpref.names import some
from robustpref.rankings.boards.circles import clearest_circle
from robustpref.rankings.boards.estimate import Estimate

_FEW_CLUSTERS = 30


def about_gaps(estimate: Estimate, labels: Sequence[Any]) -> Iterator[str]:
    """On the labels whose strength the results leave unbounded."""

    def named(chosen: Bools) -> str:
        return some([labels[k] for k in np.flatnonzero(chosen).tolist()])

    sizes = np.bincount(estimate.islands)
    main = estimate.islands == sizes.argmax()
    met = sizes[estimate.islands] > 1
    beats, loses = estimate.reach.sum(axis=1) > 1, estimate.reach.sum(axis=0) > 1
    if not met.all():
        yield f"No result, so any rank is possible: {named(~met)}."
    if (sizes > 1).sum() > 1:
        yield (
            f"The labels fall into {(sizes > 1).sum()} groups that never met, even through others. "
            "Strengths compare only within a group, and no pair across groups is settled. "
            f"Outside the largest: {named(met & ~main)}."
        )
    if (met & ~loses).any():
        yield f"Never lost or tied, so the strength has no upper limit: {named(met & ~loses)}."
    if (met & ~beats).any():
        yield f"Never won or tied, so the strength has no lower limit: {named(met & ~beats)}."
    if (loose := main & beats & loses & ~estimate.core).any():
        yield (
            "These never both beat and lose to the rest, even through others, so their intervals "
            f"are open: {named(loose)}."
        )


def about_clusters(n_clusters: int) -> Iterator[str]:
    said = f"The intervals allow for votes being alike within each of {n_clusters:,} clusters."
    if n_clusters == 1:
        yield "All votes are in one cluster, so nothing can be settled."
    else:
        yield said + " So few clusters can settle little." * (n_clusters < _FEW_CLUSTERS)


def about_circles(estimate: Estimate, labels: Sequence[Any], excess: float) -> Iterator[str]:
    if not excess:
        return
    circle, wins = clearest_circle(estimate), estimate.wins
    results = [
        f"{labels[k]} beat {labels[m]} {wins[k, m]:,.12g} to {wins[m, k]:,.12g}"
        for k, m in zip(circle, circle[1:] + circle[:1], strict=True)
    ]
    yield (
        "The votes go round in circles more than one strength per label can explain: a close "
        f"pair's share of wins is typically {100 * excess:.0f} points off. The board is an "
        "average over the opponents that each label met."
        + (f" For example, {'; '.join(results)}." if results else "")
    )


def about_advantage(estimate: Estimate) -> Iterator[str]:
    if estimate.covariance[-1, -1] > 100:
        yield (
            "The votes cannot tell the first side's advantage from the strengths, since labels "
            "keep to one side or that side always wins. Little can be settled with it."
        )
