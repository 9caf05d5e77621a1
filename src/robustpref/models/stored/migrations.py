"""Saved files of earlier format versions, brought up to the present one a version at a time.

Each step works on the JSON, so it stays right when the classes change.
"""

from itertools import groupby
from typing import Any

Json = dict[str, Any]


def migrated_answers(document: Json) -> Json:
    """Version 1 had no attributes but items."""
    if document["format_version"] > 1:
        return document
    return document | {"attributes": _attributes(list(map(str, document["items"])), [])}


def migrated_model(body: Json, version: int) -> Json:
    for step in _STEPS[int(version) - 1 :]:
        body = step(body)
    return body


def _from_version_1(body: Json) -> Json:
    """It had one kind of judgement and no respondents, and one record for all families."""
    old = body["learned"]["preferences"]
    preferences = {
        "attributes": _attributes(old["items"], old["attributes"]["values"]),
        "table": old["table"],
        "blocks": [{"rows": old["rows"], **_block(old)}],
        "reading": old["reading"],
    }
    added = {"method": body["method"], "max_error": body["options"].get("max_error", 0.05)}
    return body | {"learned": body["learned"] | added | {"preferences": preferences}}


def _block(old: Json) -> Json:
    if old["kind"] == "pairs":
        return {"kind": "Comparisons", "outcomes": old["outcomes"]}
    if old["kind"] == "scores":
        return {"kind": "Scores", **{name: old[name] for name in ("values", "tiers", "negated")}}
    marks = "".join("1" if value else "0" for value in old["values"]["values"])
    chosen = {"type": "bool", "shape": [len(marks)], "values": [marks]}
    return {"kind": "Choices", "groups": old["groups"], "chosen": chosen}


def _attributes(items: list[str], numbers: list[int]) -> list[Json]:
    """The items of a category, such as `view=sea`, shared a number. Any other had −1, or none."""
    attributes: list[Json] = []
    numbered = zip(items, numbers or [-1] * len(items), strict=True)
    for number, run in groupby(numbered, key=lambda each: each[1]):
        if number < 0:
            attributes += [{"kind": "Flag", "name": item} for item, _ in run]
        else:
            names, values = zip(*(item.split("=", 1) for item, _ in run), strict=True)
            attributes.append({"kind": "Category", "name": names[0], "values": values})
    return attributes


def _from_version_2(body: Json) -> Json:
    """Two rules have changed since, and a model keeps its own until it is fitted again."""
    kept = {"hierarchical": {"sure_majority": False}, "gp": {"survey_as_counts": True}}
    return body | {"learned": body["learned"] | kept.get(body["method"], {})}


def _from_version_3(body: Json) -> Json:
    """It had a list for its one block, and a note on pooling among those on the file. A model that
    began in version 1 may also hold options that its method never used."""
    from robustpref.models.options import Options  # A present file opens without it.

    old = body["learned"]["preferences"]
    [block], pooled = old["blocks"], f"Pooled {len(old.get('people', ())):,} respondents."
    new = old | {"block": block, "reading": [note for note in old["reading"] if note != pooled]}
    options = Options(**body["options"]).used_by(body["method"])
    return body | {"options": options, "learned": body["learned"] | {"preferences": new}}


_STEPS = [_from_version_1, _from_version_2, _from_version_3]
