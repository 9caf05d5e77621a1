"""Ranking tasks derived from scikit-learn's bundled data. Nobody made these rankings.

The two recipes are those behind the usual benchmarks: rank the classes by a naive Bayes classifier,
or rank some standardised measurements by size and keep the others as features.
"""

from scipy.stats import rankdata, zscore
from sklearn import datasets
from sklearn.naive_bayes import GaussianNB

from robustpref.labels.experiments.trials import Task


def derive(name: str) -> Task:
    features, target = getattr(datasets, name.replace("derived", "load"))(return_X_y=True)
    match name:
        case "derived_diabetes":  # The six serum measurements, from age, sex, BMI and pressure.
            features, scores = features[:, :4], zscore(features[:, 4:])
        case "derived_breast_cancer":  # The ten worst values, from the ten means.
            features, scores = features[:, :10], zscore(features[:, 20:])
        case _:
            scores = GaussianNB().fit(features, target).predict_joint_log_proba(features)
    return Task(name, features, rankdata(-scores, method="min", axis=1).astype(float))
