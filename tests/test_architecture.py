"""The rules of docs/architecture.md that import-linter cannot state."""

import re
from inspect import Parameter, signature
from pkgutil import resolve_name

import pytest

from robustpref.subsets.fitted.protocol import Fitted
from robustpref.subsets.methods import METHODS

from support import ROOT, block_kinds

MODULES = list((ROOT / "src").rglob("*.py"))


def test_at_most_six_files_ask_a_judgements_kind():
    kinds = "|".join(kind.__name__ for kind in block_kinds())
    asking = re.compile(rf"isinstance\(.*({kinds})\)|singledispatch|\b(data|old)\W+kind\b")
    assert 0 < sum(bool(asking.search(path.read_text())) for path in MODULES) <= 6


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_each_declaration_fits_its_functions(method):
    assert issubclass(method.fitted_class(), Fitted)
    for stage in method.stages():
        parameters = signature(resolve_name(stage.function)).parameters
        required = {name for name, each in parameters.items() if each.default is Parameter.empty}
        at_hand = {"preferences", "seed", *["true_theta"] * method.needs_truth}
        assert required - at_hand <= stage.arguments.keys() <= parameters.keys(), stage.name
