import numpy as np
import pytest
from sklearn.svm import SVC

import robustpref as rp
from robustpref.subsets.baselines import svc
from robustpref.subsets.utility.terms import differences, terms_up_to

from support import generated, noisy_preferences, rows, stated


@pytest.mark.parametrize(
    "preferences", [generated().preferences, noisy_preferences(np.random.default_rng(0), 5, 200)]
)
def test_agrees_with_the_papers_classifier(preferences):
    theta = terms_up_to(5, 2)
    vectors = differences(preferences, theta)[preferences.strict.stated_pair]
    literal = SVC(kernel="linear", C=1, tol=1e-8)
    literal.fit(np.vstack([vectors, -vectors]), np.repeat([1, 0], len(vectors)))
    assert svc.fit_svc(preferences, theta, 1).weights == pytest.approx(literal.coef_[0], abs=1e-3)


def test_an_exact_tie_is_undecided():
    theta = terms_up_to(3, 1)
    utility = svc.fit_svc(stated("a>c", "b>c"), theta, 1)
    verdicts = utility.signs(rows("a", "a", "c"), rows("b", "c", "b"))
    assert verdicts.tolist() == [0, 1, -1]


def test_a_fit_that_stops_early_is_an_error(monkeypatch):
    monkeypatch.setattr(svc, "_MAX_ITERATIONS", 1)
    with pytest.raises(rp.SolverError):
        svc.fit_svc(generated().preferences, terms_up_to(5, 2), 1)
