"""A peer for choices, as a method of a user's own: the multinomial logit by maximum likelihood."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax


class Logit:
    def __init__(self, weights):
        self.weights = weights

    def compare(self, a, b):
        return np.sign((a - b) @ self.weights)

    def probability(self, a, b):
        return expit((a - b) @ self.weights)

    def shares(self, rows):
        return softmax(rows @ self.weights)


def fit(preferences, seed):
    table, choices = preferences.table - preferences.table.mean(axis=0), preferences.block

    def loss(weights):
        utilities = table @ weights
        totals = np.bincount(choices.groups, np.exp(utilities))
        shares = np.exp(utilities) / totals[choices.groups]
        return np.log(totals).sum() - utilities @ choices.chosen, (shares - choices.chosen) @ table

    return Logit(minimize(loss, np.zeros(table.shape[1]), jac=True).x)
