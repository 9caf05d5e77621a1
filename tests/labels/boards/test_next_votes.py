from itertools import combinations

import numpy as np
import pytest

from robustpref.labels.boards.next_votes import most_telling


def by_trying_every_vote(information, worth, learned, allowed, count):
    labels = np.eye(len(information))
    gaps = {(k, m): labels[k] - labels[m] for k, m in combinations(range(len(labels)), 2)}

    def doubt(information):
        covariance = np.linalg.inv(information)
        return sum(worth[pair] * gap @ covariance @ gap for pair, gap in gaps.items())

    chosen = []
    for _ in range(count):
        after = {
            pair: information + learned[pair] * np.outer(gap, gap)
            for pair, gap in gaps.items()
            if allowed[pair]
        }
        doubts = {pair: doubt(each) for pair, each in after.items()}
        chosen.append(min(doubts, key=doubts.get))
        information = after[chosen[-1]]
    return chosen


@pytest.mark.parametrize("seed", range(5))
def test_updates_choose_as_a_new_inverse_for_every_vote_does(seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(7, 7))
    information = root @ root.T / 10 + 0.1 * np.eye(7)
    worth, learned = (half + half.T for half in np.triu(rng.uniform(0, 0.25, (2, 7, 7)), 1))
    allowed = np.triu(rng.random((7, 7)) < 0.7, 1)
    chosen = most_telling(np.linalg.inv(information), worth, learned, allowed, 25)
    assert chosen == by_trying_every_vote(information, worth, learned, allowed, 25)
    assert len(set(chosen)) > 3
