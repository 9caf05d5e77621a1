"""`robustpref fit`: a file of judgements to a saved model, a summary and a report."""

import warnings
from argparse import Namespace
from dataclasses import asdict
from math import isnan
from typing import Any

import yaml

from robustpref.analyst import words
from robustpref.analyst.held_out import held_out
from robustpref.cli.output import check_outputs, emit
from robustpref.cli.progress import showing
from robustpref.errors import InputError
from robustpref.files import save_text
from robustpref.fitting import check_method, fit
from robustpref.layout import SubsetsLayout
from robustpref.model import load
from robustpref.options import Options, validated
from robustpref.readers.subsets import read_preferences


def run(arguments: Namespace) -> None:
    given = vars(arguments)
    layout = {name: given[name] for name in SubsetsLayout.model_fields if given[name] is not None}
    options = _options(arguments)
    check_method(arguments.method)
    check_outputs([arguments.output, arguments.report], [arguments.file])
    with showing("Reading"):
        refits = arguments.file.suffix.lower() == ".json" and not layout
        preferences = (
            load(arguments.file).preferences
            if refits
            else read_preferences(arguments.file, **layout)
        )
    # The notes say what a warning would.
    with (
        showing("Fitting") as progress,
        warnings.catch_warnings(action="ignore", category=UserWarning),
    ):
        model = fit(
            preferences, arguments.method, seed=arguments.seed, progress=progress, **options
        )
    model.save(arguments.output)
    singles, interactions = words.terms_of(model)
    result: dict[str, Any] = {
        "model": str(arguments.output),
        "report": arguments.report and str(arguments.report),
        "method": model.method,
        "items": model.items,
        "reading": preferences.reading,
        "interactions": list(map(asdict, interactions)),
        "single_items": list(map(asdict, singles)),
        "promise": words.promise(model),
        "held_out": None,
        "notes": model.notes,
    }
    lines = words.summary(model)
    if arguments.report:
        from robustpref.analyst.page import render

        with showing("Testing on held-out rows") as progress:
            test = held_out(model, progress)
            save_text(arguments.report, render(model, test))
        if test:
            result["held_out"] = asdict(test) | ({"error": None} if isnan(test.error) else {})
            lines.append(
                f"On held-out pairs it answered {test.coverage:.0%}, and went against "
                f"{test.wrong:,} of {test.right + test.wrong:,} preferences."
            )
    written = " and ".join(str(path) for path in (arguments.output, arguments.report) if path)
    emit(arguments.json, result, [*lines, "", f"Wrote {written}."])


def _options(arguments: Namespace) -> dict[str, Any]:
    options = {}
    for setting in arguments.set:
        key, _, value = setting.partition("=")
        try:
            options[key.strip().replace("-", "_")] = yaml.safe_load(value)
        except yaml.YAMLError:
            raise InputError(f"--set {setting}: the value cannot be read") from None
    if arguments.max_error is not None:
        options["max_error"] = arguments.max_error
    validated(Options, options)
    if "max_error" in options and arguments.method not in ("sparse", "additive"):
        raise InputError(f"max_error is for sparse and additive; {arguments.method} promises none")
    return options
