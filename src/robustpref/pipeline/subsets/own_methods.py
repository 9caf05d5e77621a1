"""A researcher's own method, from a file outside the package."""

import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from typing import Any

import numpy as np

from robustpref.errors import InputError
from robustpref.subsets.experiments.trial import Trial, Verdicts


def load_fit(path: Path) -> Callable[..., Any]:
    sys.dont_write_bytecode = True  # Bytecode can outlive an edit made within the same second.
    sys.path.append(str(path.parent.absolute()))
    loader = SourceFileLoader("robustpref_own_method", str(path))
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = sys.modules[loader.name] = module_from_spec(spec)
    loader.exec_module(module)
    if not callable(fit := getattr(module, "fit", None)):
        raise InputError(f"{path} must define fit(preferences, seed)")
    return fit


def own_verdicts(fit: Callable[..., Any], trial: Trial, options: Mapping[str, Any]) -> Verdicts:
    a, b = trial.questions.a, trial.questions.b
    if not len(a):  # The fit on a whole file holds nothing out.
        return Verdicts(np.empty(0, np.int64))
    model = fit(trial.preferences, seed=trial.seed, **deepcopy(options))
    if not callable(getattr(model, "compare", None)):
        raise InputError("fit must return an object with a method compare(a, b)")
    verdicts = np.asarray(model.compare(a.astype(int), b.astype(int)))
    if verdicts.shape != (len(a),) or verdicts.dtype.kind not in "if":
        raise InputError(
            f"compare must give a number for each of {len(a)} pairs, but gave {verdicts.dtype} "
            f"of the shape {verdicts.shape}"
        )
    if len(odd := verdicts[~np.isin(verdicts, [-1, 0, 1])]):
        raise InputError(f"compare must give +1, -1 or 0 for each pair, but gave {odd[0]}")
    return Verdicts(verdicts.astype(np.int64))
