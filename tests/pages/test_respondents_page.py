import json

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.pages.model import page

from oracles.people import SPREADS, answers, bundles, read, tastes
from support import in_a_browser, quick

pytestmark = pytest.mark.slow
NAMES = ["<i>wifi</i>", "pool", "gym", "spa", "price"]
PROBE = """<iframe src="report.html" width="400"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  const market = page.getElementById("market"), { products, pairs } = ASKED;
  function enter(label, value) {
    const box = all("input, select").find((each) => each.ariaLabel === label);
    box[["checkbox", "radio"].includes(box.type) ? "checked" : "value"] = value;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const enterAll = (to, own) => Object.keys(own).forEach((key) => enter(`${to}: ${key}`, own[key]));
  market.elements.add.click();
  [...market.elements.sweep.options].find((option) => option.text === "price").selected = true;
  products.forEach((own, k) => enterAll(`Product ${k + 1}`, own));
  const [shares, sweep] = [market.dataset.shares, market.dataset.sweep].map(JSON.parse);
  const text = page.body.innerText;
  market.elements.none.click();
  const verdicts = pairs.map((pair) => {
    pair.forEach((own, side) => enterAll("AB"[side], own));
    return { ...page.getElementById("verdict").dataset };
  });
  document.querySelector("pre").textContent = JSON.stringify({
    shares, sweep, text, verdicts,
    withoutNone: JSON.parse(market.dataset.shares),
    italics: all("i").length,
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  });
};
</script>"""


def products(rng, size):
    return pd.DataFrame(bundles(rng, size), columns=NAMES).assign(
        view=rng.choice(["sea", "park"], size)
    )


@pytest.mark.parametrize("method", ["sparse", "hierarchical"])
def test_the_simulator_and_the_comparer_give_the_librarys_numbers(method, tmp_path):
    table = answers(
        "none", tastes(120, rng := np.random.default_rng(0), 2 * SPREADS), rng, 8, together=2
    )
    table = table.assign(
        view=rng.choice(["sea", "park"], len(table)), person="who" + table.person.astype(str)
    )
    model = rp.fit(
        read(table.rename(columns={"wifi": NAMES[0]}), "none", linear=[]), method, **quick(method)
    )
    if personal := method == "hierarchical":
        rp.write_report(model, tmp_path / "report.html")
    else:
        (tmp_path / "report.html").write_text(page.render(model.learned, None))
    offered, a, b = (
        products(rng, 4),
        products(rng, 40).assign(view="sea"),
        products(rng, 40).assign(view="sea"),
    )
    sides = (side.rename(columns={"view": "view=sea"}).to_dict("records") for side in (a, b))
    asked = {"products": offered.to_dict("records"), "pairs": [*zip(*sides, strict=True)]}
    seen = in_a_browser(tmp_path, PROBE.replace("ASKED", json.dumps(asked)))

    cases = {"shares": {}, "sweep": {"sweep": "price"}, "withoutNone": {"none": False}}
    for name, options in cases.items():
        expected = model.market(offered, **options)[["share", "low", "high"]]
        np.testing.assert_allclose(np.reshape(seen[name], (-1, 3)), expected, atol=1e-9)
    assert f"{model.market(offered)['share'][4]:.1%}" in seen["text"]
    assert [int(each["verdict"]) for each in seen["verdicts"]] == model.compare(a, b).tolist()
    assert (seen["italics"], seen["overflows"]) == (0, False)
    if personal:
        support = model.support(a, b)
        assert [each["opinion"] for each in seen["verdicts"]] == support["opinion"].tolist()
        assert {"a", "b", "split"} <= set(support["opinion"])
        shown = [json.loads(f"[{each['support']}]") for each in seen["verdicts"]]
        np.testing.assert_allclose(shown, support[["prefer_a", "prefer_b"]], atol=1e-9)
        assert all(words in seen["text"] for words in ("How people differ", "Segments", "Pooled"))
        assert "who17" not in (tmp_path / "report.html").read_text()
        assert "who17" in page.render(model.learned, None, ids=True)
