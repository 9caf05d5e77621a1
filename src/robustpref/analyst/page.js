"use strict";
// The same arithmetic as Model.compare. Names reach the page only through textContent.
const model = JSON.parse(document.getElementById("model").textContent);
const form = document.getElementById("bundles");

function gapOf(a, b) {
  const meets = (bundle, item) => (item < 0 ? !bundle.includes(~item) : bundle.includes(item));
  const holds = (bundle, term) => Number(term.every((item) => meets(bundle, item)));
  return model.terms.map((term) => holds(a, term) - holds(b, term));
}

function byDraws(gap) {
  const { lengths, columns, quanta, blur } = model.draws;
  let place = 0, lead = 0, lean = 0;
  lengths.forEach((length, draw) => {
    let sum = 0;
    for (const end = place + length; place < end; place++) sum += gap[columns[place]] * quanta[place];
    lead += sum * model.rule.quantum;
    lean += Math.tanh((sum * model.rule.quantum) / (2 * blur[draw]));
  });
  lead /= lengths.length;
  const probability = (1 + lean / lengths.length) / 2;
  const sureness = Math.round((0.5 + Math.sign(lead) * (probability - 0.5)) * 1e9) / 1e9;
  const noticed = Math.abs(lead) > model.rule.width;
  const verdict = noticed && sureness >= model.rule.cutoff ? Math.sign(lead) : 0;
  return { verdict, probability, why: noticed ? "not sure enough" : "too close to notice" };
}

function byWeights(gap) {
  const lead = gap.reduce((sum, held, term) => sum + held * model.weights[term], 0);
  if (!model.rule.threshold) return { verdict: Math.abs(lead) > model.rule.width ? Math.sign(lead) : 0 };
  const probability = (1 + Math.tanh(lead / 2)) / 2;
  const sure = Math.max(probability, 1 - probability) > model.rule.threshold;
  return { verdict: sure ? Math.sign(lead) : 0, probability };
}

// The option of none has no other item, so it turns the other boxes off.
function ticked(side) {
  const boxes = [...form.querySelectorAll(`[data-side=${side}]`)];
  const none = model.verdicts ? undefined : model.alone.find((item) => boxes[item].checked);
  boxes.forEach((box, place) => (box.disabled = none !== undefined && place !== none));
  return boxes.filter((box) => box.checked && !box.disabled).map((box) => Number(box.value));
}

function judge() {
  const [a, b] = ["a", "b"].map(ticked);
  if (model.verdicts) return { verdict: model.verdicts[a[0]][b[0]] };
  return (model.draws ? byDraws : byWeights)(gapOf(a, b));
}

function show() {
  const { verdict, probability, why } = judge(), output = document.getElementById("verdict");
  const percent = (p) => (p > 0.99 ? "over 99%" : p < 0.01 ? "under 1%" : `${Math.round(100 * p)}%`);
  let text = ["B is better.", why ? `Undecided: ${why}.` : "Undecided.", "A is better."][verdict + 1];
  if (probability !== undefined) {
    const [side, chance] = verdict < 0 ? ["B", 1 - probability] : ["A", probability];
    text += ` The probability that ${side} leads is ${percent(chance)}.`;
  }
  output.textContent = text;
  Object.assign(output.dataset, { verdict: verdict + 0, probability: probability ?? "" });
}

// A row for each item or, where the verdicts were worked out beforehand, for each bundle.
const named = (bundle) => `{${bundle.map((item) => model.items[item]).join(", ")}}`;
const starts = model.bundles.filter((bundle) => model.verdicts || !model.alone.includes(bundle[0]));
(model.verdicts ? model.bundles.map(named) : model.items).forEach((name, place) => {
  const row = form.querySelector("tbody").insertRow();
  for (const [side, start] of [["a", 0], ["b", starts.length - 1]]) {
    const box = document.createElement("input"), group = model.verdicts ? 0 : model.attributes[place];
    Object.assign(box, { type: group < 0 ? "checkbox" : "radio", name: side + group, value: place });
    box.checked = model.verdicts ? place === start : starts[start].includes(place);
    box.dataset.side = side;
    box.setAttribute("aria-label", `${side.toUpperCase()}: ${name}`);
    row.insertCell().append(box);
  }
  const label = Object.assign(document.createElement("span"), { className: "name", textContent: name });
  row.insertCell().append(label);
});
form.addEventListener("change", show);
show();
