// The same arithmetic as Model.compare. Names reach the page only through textContent.
const form = document.getElementById("bundles");

const clip = (x, low, high) => Math.min(Math.max(x, low), high);
const isNone = (bundle) => model.alone.some((item) => bundle[item]);

function gradeOf({ knots, sign }, number) {
  const rising = knots.map((knot) => sign * knot), x = sign * number, pieces = knots.length - 1;
  const reach = rising[pieces] - rising[0], within = clip(x, rising[0], rising[pieces]);
  if (!reach) return Math.sign(x - rising[0]);
  const k = Math.max(rising.findIndex((knot) => knot >= within), 1) - 1, { step, farthest } = model.grid;
  const grade = (k + (within - rising[k]) / (rising[k + 1] - rising[k])) / pieces;
  return Math.floor((grade + clip((x - within) / reach, -farthest, farthest)) / step + 0.5) * step;
}

// How far a bundle meets each term, and then how near it is to each inner knot.
function featuresOf(bundle) {
  const grades = [...bundle];
  for (const scale of model.scales) grades[scale.place] = isNone(bundle) ? 0 : gradeOf(scale, bundle[scale.place]);
  const meets = (item) => (item < 0 ? 1 - grades[~item] : clip(grades[item], 0, 1));
  const holds = (term) => (term.length === 1 && term[0] >= 0 ? grades[term[0]] : Math.min(1, ...term.map(meets)));
  const tents = ({ knots, place }) =>
    knots.slice(2).map((_, k) => Math.max(1 - Math.abs((knots.length - 1) * grades[place] - k - 1), 0));
  return [...model.terms.map(holds), ...model.scales.flatMap(tents)];
}

function gapOf(a, b) {
  const theirs = featuresOf(b);
  return featuresOf(a).map((own, place) => own - theirs[place]);
}

function noBetter(a, b) {
  const worse = (place) => model.scales.some((s) => s.place === place && s.direction * (a[place] - b[place]) < 0);
  return a.every((own, place) => own === b[place] || worse(place));
}

function inEachDraw(features) {
  const { lengths, columns, quanta, bends } = model.draws;
  let place = 0;
  return lengths.map((length, draw) => {
    let total = 0;
    for (const end = place + length; place < end; place++) total += features[columns[place]] * quanta[place];
    bends.forEach((own, knot) => (total += features[model.terms.length + knot] * own[draw]));
    return total * model.rule.quantum;
  });
}

function byDraws(gap) {
  const leads = inEachDraw(gap), lead = mean(leads);
  const probability = (1 + mean(leads.map((own, draw) => Math.tanh(own / (2 * model.draws.blur[draw]))))) / 2;
  const sureness = Math.round((0.5 + Math.sign(lead) * (probability - 0.5)) * 1e9) / 1e9;
  const noticed = Math.abs(lead) > model.rule.width;
  const verdict = noticed && sureness >= model.rule.cutoff ? Math.sign(lead) : 0;
  const found = { verdict, probability, why: noticed ? "not sure enough" : "too close to notice" };
  return people ? withSupport(found, gap) : found;
}

function byWeights(gap) {
  const lead = sum(gap.map((held, term) => held * model.weights[term]));
  if (!model.rule.threshold) return { verdict: Math.abs(lead) > model.rule.width ? Math.sign(lead) : 0 };
  const probability = (1 + Math.tanh(lead / 2)) / 2;
  const sure = Math.max(probability, 1 - probability) > model.rule.threshold;
  return { verdict: sure ? Math.sign(lead) : 0, probability };
}

// A field of the type "number" would drop a decimal comma, and make 1495 of 149,5.
const numberField = (value) => ({ type: "text", inputMode: "decimal", value });
const typeANumber = (name) => `a number for ${name}, without a thousands separator`;

// 1,495 could be either of two numbers, so it is none.
function numberIn(box) {
  const text = box.value.trim().replace("−", "-");
  const plain = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text);
  return plain ? Number(text.replace(",", ".")) : NaN;
}

// After Back, a browser fills the fields in again without an event, around the time of this one.
const whenRestored = (update) => addEventListener("pageshow", () => (update(), setTimeout(update)));

// The option of none has no other item, so it turns the other boxes off.
function entered(side) {
  const boxes = [...form.querySelectorAll(`[data-side=${side}]`)];
  const none = model.alone?.find((item) => boxes[item].checked);
  boxes.forEach((box, place) => (box.disabled = none !== undefined && place !== none));
  return boxes.map((box) => (box.disabled ? 0 : box.type === "text" ? numberIn(box) : Number(box.checked)));
}

function judge(a, b) {
  if (model.verdicts) return { verdict: model.verdicts[a.indexOf(1)][b.indexOf(1)] };
  const lacking = model.items.find((_, place) => !Number.isFinite(a[place] + b[place]));
  if (lacking !== undefined) return { verdict: 0, why: `type ${typeANumber(lacking)}` };
  const found = (model.draws ? byDraws : byWeights)(gapOf(a, b));
  return (found.verdict > 0 ? noBetter(a, b) : noBetter(b, a)) ? { ...found, verdict: 0 } : found;
}

function rangeNotes(bundles) {
  return (model.scales ?? []).map(({ knots, place }) => {
    const low = Math.min(...knots), high = Math.max(...knots);
    const beyond = bundles.some((own) => !isNone(own) && (own[place] < low || own[place] > high));
    return beyond ? ` The data have ${model.items[place]} only from ${low} to ${high}, so this is an extrapolation.` : "";
  });
}

function show() {
  const bundles = ["a", "b"].map(entered), output = document.getElementById("verdict");
  const { verdict, probability, why, support, opinion } = judge(...bundles);
  const percent = (p) => (p > 0.99 ? "over 99%" : p < 0.01 ? "under 1%" : `${Math.round(100 * p)}%`);
  let text = ["B is better.", why ? `Undecided: ${why}.` : "Undecided.", "A is better."][verdict + 1];
  if (probability !== undefined) {
    const [side, chance] = verdict < 0 ? ["B", 1 - probability] : ["A", probability];
    text += ` The probability that ${side} leads${support ? " on average" : ""} is ${percent(chance)}.`;
  }
  if (support) text += ` ${people.opinions[opinion].replace("The first", "A").replace("The second", "B")}: ${percent(support[0])} prefer A, and ${percent(support[1])} B.`;
  output.textContent = text + rangeNotes(bundles).join("");
  Object.assign(output.dataset, { verdict: verdict + 0, probability: probability ?? "", support: support ?? "", opinion: opinion ?? "" });
}

// A row for each item or, where the verdicts were worked out beforehand, for each bundle.
const starts = model.bundles?.filter((bundle) => !isNone(bundle));
model.items.forEach((name, place) => {
  const row = form.querySelector("tbody").insertRow();
  for (const [side, start] of [["a", 0], ["b", (starts ?? model.items).length - 1]]) {
    const box = document.createElement("input"), group = model.verdicts ? 0 : model.attributes[place];
    if (model.scales?.some((scale) => scale.place === place && !scale.binary)) {
      Object.assign(box, numberField(starts[start][place]));
    } else {
      Object.assign(box, { type: group < 0 ? "checkbox" : "radio", name: side + group, value: place });
      box.checked = model.verdicts ? place === start : starts[start][place] === 1;
    }
    box.dataset.side = side;
    box.setAttribute("aria-label", `${side.toUpperCase()}: ${name}`);
    row.insertCell().append(box);
  }
  const label = Object.assign(document.createElement("span"), { className: "name", textContent: name });
  row.insertCell().append(label);
});
form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
whenRestored(show);
show();
