"""Notice items that exclude each other: those that never meet, though chance would have them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, lgamma, log

import numpy as np

from robustpref.core.arrays import Bools, Ints
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.data.rules import AtMostOne, ExactlyOne, OnlyWith, Rule

Group = tuple[int, ...]

FALSE_ALARMS = 0.001  # The share of files with independent items in which a group may be found.
_MEMBER_BY_CHANCE = 0.01


def exclusive_groups(table: Bools, candidates: Sequence[int]) -> list[Group]:
    """Among those items. Ten people who rate the same few bundles show no more than one does, so
    repeated rows count only for a group that follows a design, or overlaps one that is sure."""
    bundles, index = distinct(table)
    times, present = np.bincount(index), [item for item in candidates if bundles[:, item].any()]

    def unlikely(group: Group, counts: Ints) -> bool:
        tried = comb(len(present), len(group)) * (len(present) - 1)
        return _log_chance(counts @ bundles[:, group], counts.sum()) < log(FALSE_ALARMS / tried)

    groups = [group for group in _apart(bundles, times, present) if unlikely(group, times)]
    sure = [g for g in groups if _crossed(bundles, g) or unlikely(g, np.ones_like(times))]
    found = [group for group in groups if any(set(group) & set(other) for other in sure)]
    return [group for group in found if not any(set(group) < set(other) for other in found)]


def rules_for(table: Bools, groups: Sequence[Group]) -> tuple[Rule, ...]:
    """Where groups overlap, an item of one may be an extra for some of the other, as fast charging
    is for some engines."""
    rules: list[Rule] = []
    for group in groups:
        without = ~table[:, group].any(axis=1)
        rules.append(AtMostOne(group) if without.any() else ExactlyOne(group))
        linked = {item for other in groups if set(other) & set(group) for item in other}
        for item in sorted(linked - set(group)) if without.any() else ():
            sizes = np.array([table[:, item].sum(), without.sum()])
            if not table[without, item].any() and _log_chance(sizes, len(table)) < log(
                FALSE_ALARMS
            ):
                partners = (other for other in group if table[table[:, item], other].any())
                rules.append(OnlyWith(tuple(partners), item))
    return tuple(dict.fromkeys(rules))


def _apart(bundles: Bools, times: Ints, items: list[int]) -> Iterator[Group]:
    """For each two items that never meet, a largest group of such items that holds them."""
    held = bundles.astype(np.float32)
    apart, sizes = held.T @ held == 0, times @ bundles
    items, covered, seen = sorted(items, key=lambda item: -sizes[item]), set(), set()
    for pair in combinations(items, 2):
        if apart[pair] and pair not in covered:
            group = list(pair)
            for item in items:
                if apart[item, group].all():
                    group.append(item)
            covered |= {*combinations(group, 2), *combinations(group[::-1], 2)}
            # A rare item misses the others by chance.
            whole = sizes[group].sum()
            kept = tuple(
                item
                for item in sorted(group)
                if _log_chance(np.array([sizes[item], whole - sizes[item]]), times.sum())
                < log(_MEMBER_BY_CHANCE)
            )
            if len(kept) > 1 and kept not in seen:
                seen.add(kept)
                yield kept


def _crossed(bundles: Bools, group: Group) -> bool:
    """Whether the group's items take turns beside the same other items."""
    with_one = bundles[bundles[:, group].any(axis=1)]
    others = with_one & ~np.isin(np.arange(bundles.shape[1]), group)
    return len(distinct(others)[0]) <= 0.6 * len(with_one)


def _log_chance(sizes: Ints, total: int) -> float:
    """That random sets of these sizes, among `total` rows, have no row in common."""
    result, free = 0.0, int(total)
    for size in sizes.tolist():
        result += lgamma(free + 1) - lgamma(free - size + 1)
        result -= lgamma(total + 1) - lgamma(total - size + 1)
        free -= size
    return result
