"""A model's report: one HTML page that needs no other file and no network."""

import hashlib
import os
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, StrictUndefined

from robustpref.analyst import words
from robustpref.analyst.held_out import HeldOut, held_out
from robustpref.arrays import Bools, Signs
from robustpref.files import save_text
from robustpref.fitting import Progress
from robustpref.model import Model
from robustpref.report.common.hasse_layout import lay_out
from robustpref.subsets.bayes.posterior import QUANTUM
from robustpref.subsets.data.alternatives import describe
from robustpref.subsets.data.attributes import Category, standing_alone
from robustpref.subsets.data.notes import describe_row
from robustpref.subsets.data.pairs import distinct
from robustpref.subsets.fitted.linear import LinearFit, LogisticFit
from robustpref.subsets.fitted.posterior import PosteriorFit
from robustpref.subsets.methods import METHODS
from robustpref.subsets.queries.contradictions import contradictions
from robustpref.subsets.queries.explain import percent
from robustpref.subsets.utility.linear import TIE_WIDTH

_FOLDER = Path(__file__).parent
_IN_THE_ORDER = 14
_TO_PICK_FROM = 30
_MOST_FINDINGS = 200


def write_report(
    model: Model, path: str | os.PathLike[str], progress: Progress | None = None
) -> None:
    """The model is fitted again on parts of its data, to measure its error on the rest."""
    save_text(Path(path), render(model, held_out(model, progress)))


def render(model: Model, test: HeldOut | None) -> str:
    singles, interactions = words.terms_of(model)
    found = contradictions(model._fitted)
    findings = [
        (", ".join(map(describe_row, rows)), text)
        for rows, text in zip(*found.values(), strict=True)
    ]
    script = (_FOLDER / "page.js").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["percent"] = percent
    return environment.from_string((_FOLDER / "page.html").read_text(encoding="utf-8")).render(
        model=model,
        held=" and ".join(block.held_out_noun for block in model.preferences.blocks),
        judgements=words.judgements(model),
        promise=model._fitted.promise(),
        selects_interactions=METHODS[model.method].selects_interactions,
        has_categories=any(isinstance(each, Category) for each in model.preferences.attributes),
        unit=model._fitted.unit_name,
        sentences=[words.interaction(term, model) for term in interactions],
        picture=_picture(interactions, singles),
        test=test,
        order=_order(model),
        findings=findings[:_MOST_FINDINGS],
        n_findings=len(findings),
        data=_for_the_script(model),
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _picture(interactions: list[words.Term], singles: list[words.Term]) -> dict[str, Any] | None:
    """Each weight's place along one axis, in percent."""
    terms = [term for term in interactions + singles if term.weight is not None]
    if not terms:
        return None
    spans = np.array(
        [[t.weight if x is None else x for x in (t.low, t.weight, t.high)] for t in terms]
    )
    low, high = min(spans.min(), 0), max(spans.max(), 0)
    places = 3 + 94 * (np.vstack([spans, np.zeros(3)]) - low) / (high - low or 1)
    return {
        "rows": list(zip(terms, places[:-1].round(2).tolist(), strict=True)),
        "zero": places[-1, 0].round(2),
        "has_intervals": any(term.low is not None for term in terms),
        "has_probabilities": any(term.probability is not None for term in interactions),
    }


def _spread(model: Model, size: int) -> tuple[Bools, list[int]]:
    """Some of the user's bundles, evenly from the best to the worst, and a row for each."""
    preferences = model.preferences
    bundles, index = distinct(preferences.table)
    ranked = np.argsort(-model._fitted.means(bundles), kind="stable")
    chosen = ranked[np.unique(np.linspace(0, len(ranked) - 1, size).round().astype(int))]
    return bundles[chosen], [int(preferences.rows[np.argmax(index == place)]) for place in chosen]


def _verdicts(model: Model, bundles: Bools) -> np.ndarray:
    first, second = np.triu_indices(len(bundles), k=1)
    verdicts = np.zeros((len(bundles), len(bundles)), dtype=np.int64)
    verdicts[first, second] = model._fitted.verdicts(bundles[first], bundles[second])
    return verdicts - verdicts.T


def _order(model: Model) -> dict[str, Any]:
    bundles, rows = _spread(model, _IN_THE_ORDER)
    beats = _verdicts(model, bundles) > 0
    # Verdicts need not be transitive, and a path in the picture must never promise one.
    order = beats & ~(~beats[:, None, :] & beats[None, :, :]).any(axis=2)
    levels, paths, x = lay_out(order, 46, 14, -np.arange(len(bundles), dtype=float))
    points = np.column_stack([x - x.min() + 20, 20 + 46 * np.array(levels)]).round(1).tolist()
    undecided = ~beats & ~beats.T & ~np.eye(len(beats), dtype=bool)
    return {
        "size": (np.max(points, axis=0) + 20).tolist(),
        "nodes": points[: len(bundles)],
        "edges": [
            " ".join(f"{points[node][0]},{points[node][1]}" for node in path) for path in paths
        ],
        "bundles": [
            (describe(bundle, model.items), describe_row(row), (np.flatnonzero(tied) + 1).tolist())
            for bundle, row, tied in zip(bundles, rows, undecided, strict=True)
        ],
    }


def _for_the_script(model: Model) -> dict[str, Any]:
    """Enough to judge any pair. A method that needs a solver gets a table of verdicts instead."""
    fitted = model._fitted
    bundles, _ = _spread(model, _TO_PICK_FROM)
    attributes = [  # Per item: its group of radio buttons, or −1 for a box to tick.
        place if isinstance(attribute, Category) else -1
        for place, attribute in enumerate(model.preferences.attributes)
        for _ in attribute.items
    ]
    data: dict[str, Any] = {
        "items": model.items,
        "attributes": attributes,
        "bundles": _members(bundles),
        "alone": np.flatnonzero(standing_alone(model.preferences.attributes)).tolist(),
    }
    if isinstance(fitted, PosteriorFit):
        posterior = fitted.posterior
        draws = {
            name: getattr(posterior, name).tolist()
            for name in ("lengths", "columns", "quanta", "blur")
        }
        rule = {"width": fitted.rule.width, "cutoff": fitted.rule.cutoff, "quantum": QUANTUM}
        return data | {"terms": _terms(posterior.terms), "draws": draws, "rule": rule}
    if isinstance(fitted, LinearFit):
        linear = fitted.linear
        threshold = fitted.threshold if isinstance(fitted, LogisticFit) else 0
        width = TIE_WIDTH * np.abs(linear.weights).max(initial=0)
        rule = {"width": width, "threshold": threshold}
        return data | {
            "terms": _terms(linear.theta),
            "weights": linear.weights.tolist(),
            "rule": rule,
        }
    return data | {"verdicts": _verdicts(model, bundles).tolist()}


def _terms(theta: Bools | Signs) -> list[list[int]]:
    """An item that must be absent is written as the complement of its place, ~place."""
    return [
        [*np.flatnonzero(row > 0).tolist(), *(~np.flatnonzero(row < 0)).tolist()] for row in theta
    ]


def _members(table: Bools) -> list[list[int]]:
    return [np.flatnonzero(row).tolist() for row in table]
