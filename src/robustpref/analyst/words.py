"""A model in plain words, for the terminal and the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from robustpref.model import Model
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.fitted.protocol import LackingError
from robustpref.subsets.methods import METHODS
from robustpref.subsets.queries.explain import percent

_WORTH_A_MENTION = 0.25
_MOST_INTERACTIONS = 12


@dataclass(frozen=True)
class Term:
    items: tuple[str, ...]
    probability: float | None
    weight: float | None
    low: float | None
    high: float | None


def judgements(model: Model) -> str:
    n_bundles = len(distinct(model.preferences.table)[0])
    return f"{model.preferences.describe()} of {n_bundles:,} bundles of {len(model.items)} items"


def terms_of(model: Model) -> tuple[list[Term], list[Term]]:
    """The single items, heaviest first but with a category's values together, and the interactions
    worth a mention, likeliest first."""
    try:
        columns = model._fitted.terms()
    except LackingError:
        return [], []
    unknown, names, terms = np.full(len(columns["term"]), np.nan), np.array(model.items, object), []
    values = [columns.get(name, unknown) for name in ("probability", "weight", "low", "high")]
    for held, evidence, *numbers in zip(columns["held"], columns["evidence"], *values, strict=True):
        if evidence > 0 and not numbers[0] < _WORTH_A_MENTION:
            terms.append(
                Term(tuple(names[held]), *(None if isnan(x) else float(x) for x in numbers))
            )
    singles = sorted((t for t in terms if len(t.items) == 1), key=lambda t: -(t.weight or 0))
    owners = {item: each.name for each in model.preferences.attributes for item in each.items}
    heaviest_first = list(dict.fromkeys(owners[term.items[0]] for term in singles))
    singles.sort(key=lambda term: heaviest_first.index(owners[term.items[0]]))
    others = sorted(
        (t for t in terms if len(t.items) > 1),
        key=lambda t: (-round(t.probability or 0, 2), -abs(t.weight or 0)),
    )
    return singles, others[:_MOST_INTERACTIONS]


def interaction(term: Term, model: Model) -> str:
    names = _listed(term.items)
    if term.weight is None:
        return f"{names} interact."
    unit = model._fitted.unit_name
    text = f"{names} are worth {'more' if term.weight > 0 else 'less'} together than apart"
    doubt = "Perhaps " * (term.probability is not None and term.probability < 0.5)
    if term.low is None or term.probability is None:
        return f"{doubt}{text} ({term.weight:+.2f})."
    return f"{doubt}{text}: {term.weight:+.2g} {unit} (probability {percent(term.probability)})."


def summary(model: Model) -> list[str]:
    lines = [f"Fitted {model.method} on {judgements(model)}.", *model.preferences.reading, ""]
    singles, others = terms_of(model)
    if others:
        lines += ["Interactions:", *(f"  {interaction(term, model)}" for term in others)]
    elif singles and METHODS[model.method].selects_interactions:
        lines.append("No interaction shows in these data.")
    if singles and singles[0].weight is not None:
        worths = ", ".join(f"{term.items[0]} {term.weight:+.2g}" for term in singles)
        lines.append(f"Each item alone, in {model._fitted.unit_name}: {worths}.")
    return [*lines, *[""] * bool(lines[-1]), model._fitted.promise(), *model.notes]


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"
