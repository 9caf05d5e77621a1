import json
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import robustpref as rp
from robustpref.models.held_out import held_out
from robustpref.pages.model import page
from robustpref.subsets.data.attributes import flags
from robustpref.subsets.data.notes import range_notes

from support import PHONES, ROOT, every_subset, generated, in_a_browser, phones, quick, stated

NAMES = ("<i>a</i>", "</script><i>", "{{ 7 * 7 }}", '=1+1 & "q"', "寿司" * 30)
PROBE = """<iframe src="report.html" width="400"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  const shown = PAIRS.map((pair) => {
    ["a", "b"].forEach((side, s) => all(`[data-side=${side}]`).forEach((box) => {
      if (box.type === "text") {
        box.value = pair[s].find((cell) => box.ariaLabel.endsWith(cell[0]))[1];
        box.dispatchEvent(new Event("input", { bubbles: true }));
      } else if (box.checked !== pair[s].includes(Number(box.value))) box.click();
    }));
    const output = page.getElementById("verdict");
    return { ...output.dataset, text: output.innerText };
  });
  document.querySelector("pre").textContent = JSON.stringify({
    shown,
    elsewhere: all("[src], [href]:not([href^='data:'])").length,
    italics: all("i").length,
    overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
    text: page.body.innerText,
  });
};
</script>"""


@pytest.mark.parametrize("method", ["sparse", "lasso", "ror_degree"])
@pytest.mark.slow
def test_ticking_two_bundles_agrees_with_compare(method, tmp_path):
    preferences = replace(
        generated(protocol="tiers", n_preferences=120).preferences, attributes=flags(NAMES)
    )
    model = rp.fit(preferences, method, **quick(method))
    rp.write_report(model, tmp_path / "report.html")
    listed = method == "ror_degree"
    bundles = page._spread(model.learned, 30)[0] if listed else every_subset(5)
    pairs = np.random.default_rng(0).integers(len(bundles), size=(200, 2))
    ticks = [
        [[i] if listed else np.flatnonzero(bundles[i]).tolist() for i in pair]
        for pair in pairs.tolist()
    ]
    seen = in_a_browser(tmp_path, PROBE.replace("PAIRS", json.dumps(ticks)))

    a, b = bundles[pairs.T]
    verdicts = model.compare(a, b).tolist()
    assert [int(each["verdict"]) for each in seen["shown"]] == verdicts
    assert [each["text"][0] for each in seen["shown"]] == ["UAB"[verdict] for verdict in verdicts]
    assert set(verdicts) == {-1, 0, 1}
    if not listed:
        shown = [float(each["probability"]) for each in seen["shown"]]
        np.testing.assert_allclose(shown, model.probability(a, b), atol=1e-9)
    assert (seen["elsewhere"], seen["italics"], seen["overflows"]) == (0, 0, False)
    assert all(name in seen["text"] for name in NAMES)


@pytest.mark.parametrize("method", ["sparse", "lasso"])
@pytest.mark.slow
def test_typing_numbers_agrees_with_compare(method, tmp_path):
    numbers = PHONES | {"battery": "lower" if method == "lasso" else "higher"}
    with pytest.warns(UserWarning, match="go against") if method == "lasso" else nullcontext():
        model = rp.fit(
            rp.read_preferences(phones(60)[0], score="score", numbers=numbers),
            method,
            **quick(method),
        )
    (tmp_path / "report.html").write_text(text := page.render(model.learned, None))
    rng, a = np.random.default_rng(0), model.learned.table(phones(200, seed=1)[0], "a")
    b = np.where(rng.random((200, 1)) < 0.5, a, a[::-1])
    b[:, 3:6] += rng.normal(0, [40, 5, 0.4], (200, 3)).round(2) * (rng.random((200, 3)) < 0.5)
    typed = [
        [
            [*np.flatnonzero(row).tolist(), *zip(model.items[3:6], row[3:6], strict=True)]
            for row in pair
        ]
        for pair in zip(a, b, strict=True)
    ]
    seen = in_a_browser(tmp_path, PROBE.replace("PAIRS", json.dumps(typed)))
    assert [int(each["verdict"]) for each in seen["shown"]] == model.learned.fitted.verdicts(
        a, b
    ).tolist()
    shown = [float(each["probability"]) for each in seen["shown"]]
    np.testing.assert_allclose(shown, model.learned.fitted.probability(a, b), atol=1e-9)
    noted = [bool(range_notes(model.preferences, a[[i]], b[[i]])) for i in range(200)]
    assert ["extrapolation" in each["text"] for each in seen["shown"]] == noted
    assert any(noted)
    assert (text.count("<polygon"), seen["overflows"]) == (3 * (method == "sparse"), False)


@pytest.mark.slow
def test_ticking_none_sets_the_other_items_aside(tmp_path):
    model = rp.load(ROOT / "tests/samples/model-2/none-and-rules-sparse.json")
    (tmp_path / "report.html").write_text(page.render(model.learned, None))
    seen = in_a_browser(tmp_path, PROBE.replace("PAIRS", "[[[0, 2], [1, 2, 3]]]"))
    assert model.items == ("petrol", "electric", "roof", "None")
    shown = float(seen["shown"][0]["probability"])
    assert shown == pytest.approx(model.probability("petrol, roof", "none"), abs=1e-9)


@pytest.mark.parametrize("method", ["sparse", "gp", "svc", "ror_simplest", "ror_analytic"])
def test_the_page_names_rows_and_gaps_in_the_evidence(method, tmp_path):
    preferences = stated("ab>c", "c>d", "d>ab", items="abcdx")
    rp.write_report(rp.fit(preferences, method, **quick(method)), tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text().partition("Rows to look at again")[2]
    assert all(phrase in text for phrase in ("row ", "it is never present", "are inseparable"))


def test_the_held_out_test_cannot_see_the_answers():
    """Scores that are pure noise can be fitted, but not predicted."""
    rng = np.random.default_rng(0)
    preferences = rp.Preferences.from_scores(rng.integers(2, size=(60, 30)), rng.normal(size=60))
    test = held_out(rp.fit(preferences, "gp", gp_threshold=0.5).learned)
    assert (test.folds, test.pairs) == (5, 5 * 66)
    assert 0.35 < test.error < 0.65


RESTORING = """<iframe src="report.html"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document;
  const field = (label) => page.querySelector(`[aria-label="${label}: price"]`);
  const seen = ["149.5", "149,5", "1,495", "dear"].map((typed) => {
    field("A").value = field("Product 1").value = typed;  // As Back does, without an event.
    frames[0].dispatchEvent(new Event("pageshow"));
    const [verdict, market] = ["verdict", "market"].map((id) => page.getElementById(id));
    return [verdict.innerText, verdict.dataset.probability, market.dataset.shares];
  });
  document.querySelector("pre").textContent = JSON.stringify(seen);
};
</script>"""


@pytest.mark.slow
def test_restored_fields_are_judged_and_a_decimal_comma_is_read(tmp_path):
    preferences = rp.read_preferences(phones(60)[0], score="score", numbers=PHONES)
    (tmp_path / "report.html").write_text(
        page.render(rp.fit(preferences, "additive").learned, None)
    )
    point, comma, doubtful, word = in_a_browser(tmp_path, RESTORING)
    assert point == comma
    assert len(json.loads(comma[2])) == 3
    assert doubtful == word
    assert ("type a number for price" in word[0], word[2]) == (True, "[]")


@pytest.mark.parametrize("second", ["first", "second", "tie"])
def test_one_persons_two_answers_to_a_question_are_named(second):
    columns = ["who", "left", "right", "winner"]
    given = [["p", "a", "b", "second"], ["q", "a", "b", "first"], ["q", "b", "c", "first"]]
    table = pd.DataFrame([*given, ["p", "b", "a", second]], columns=columns)
    sides = {"first": "left", "second": "right", "winner": "winner", "respondent": "who"}
    model = rp.fit(rp.read_preferences(table, **sides), "gp")
    assert model.contradictions()["rows"].tolist() == ([] if second == "first" else [(0, 3)])
    assert ("Nobody goes against" in page.render(model.learned, None)) == (second == "first")
