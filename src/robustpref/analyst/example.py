"""The tutorial's generated example: 60 hotel packages of 12 features, rated in five tiers."""

from random import Random

_WORTH = {
    "wifi": 3.0,
    "breakfast": 2.0,
    "pool": 1.0,
    "spa": 0.5,
    "gym": 1.0,
    "parking": 2.5,
    "shuttle": 2.5,
    "balcony": 0.5,
    "sea view": 1.5,
    "minibar": 0.0,
    "late checkout": 1.0,
    "pets": -1.0,
}
_TOGETHER = {("pool", "spa"): 5.0, ("balcony", "sea view"): 4.0, ("parking", "shuttle"): -4.0}
_NOISE = 0.5  # At most, either way.


def example_csv() -> str:
    draw = Random(0).random  # The one stream that Python keeps the same in every version.
    bundles = [{item for item in _WORTH if draw() < 0.5} for _ in range(60)]
    worths = [
        sum(worth for item, worth in _WORTH.items() if item in bundle)
        + sum(worth for pair, worth in _TOGETHER.items() if bundle.issuperset(pair))
        + _NOISE * (2 * draw() - 1)
        for bundle in bundles
    ]
    lines = ["A generated example: nobody rated these", ",".join(["Package", *_WORTH, "Tier"])]
    for number, (bundle, worth) in enumerate(zip(bundles, worths, strict=True), 1):
        tier = "SABCD"[sum(other > worth for other in worths) // 12]
        lines.append(",".join([f"P{number}", *("x" * (item in bundle) for item in _WORTH), tier]))
    return "\n".join(lines) + "\n"
