// The same arithmetic as Model.market.
const market = document.getElementById("market");
const MOST_PRODUCTS = 12;

function logitShares(utilities, noise, lapse) {
  const top = Math.max(...utilities), odds = utilities.map((own) => Math.exp((own - top) / (noise * model.market.noise)));
  const total = sum(odds);
  return odds.map((own) => ((1 - lapse) * own) / total + lapse / odds.length);
}

function quantile(sorted, level) {
  const place = level * (sorted.length - 1), below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}

// Per bundle: its share, and the ends of the interval.
function sharesOf(bundles) {
  const features = bundles.map(featuresOf), utilities = people ? [] : features.map(inEachDraw);
  const pooled = (noise, draw) => logitShares(utilities.map((own) => own[draw]), noise, model.draws.lapse[draw]);
  const draws = people ? overPeople(features, logitShares) : model.draws.noise.map(pooled);
  return bundles.map((_, k) => {
    const own = draws.map((draw) => draw[k]).sort((a, b) => a - b);
    return [mean(own), ...model.market.ends.map((level) => quantile(own, level))];
  });
}

function withValue(bundle, { kind, start, values }, value) {
  const changed = [...bundle];
  if (kind === "category") values.forEach((own, k) => (changed[start + k] = Number(own === value)));
  else changed[start] = value;
  return changed;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fill(id, header, rows) {
  const cell = (tag) => (content, k) => element(tag, { className: content.className === "bar" ? "axis" : k ? "number" : "" }, content);
  const line = (tag) => (cells) => element("tr", {}, ...cells.map(cell(tag)));
  document.getElementById(id).replaceChildren(element("thead", {}, line("th")(header)), element("tbody", {}, ...rows.map(line("td"))));
}

function field(product, k, { kind, start, values, name }) {
  const options = () => values.map((value, place) => new Option(value, value, false, product[start + place] === 1));
  const properties = kind === "number" ? numberField(product[start]) : { type: "checkbox", checked: product[start] === 1 };
  const box = kind === "category" ? element("select", {}, ...options()) : element("input", properties);
  box.name = `${k} ${start}`;
  box.setAttribute("aria-label", `Product ${k + 1}: ${name}`);
  return box;
}

// The fields are the only record of the products, so the shares cannot stand beside other ones.
function enteredProducts() {
  const read = { category: (box) => box.value, number: numberIn, box: (box) => Number(box.checked) };
  const withField = (k) => (product, attribute) =>
    withValue(product, attribute, read[attribute.kind](market.elements[`${k} ${attribute.start}`]));
  const length = document.getElementById("products").rows[0].cells.length - 1;
  return Array.from({ length }, (_, k) => model.market.attributes.reduce(withField(k), model.items.map(() => 0)));
}

function showShares() {
  const products = enteredProducts();
  const { none, sweep } = market.elements, notes = document.getElementById("market-notes");
  const lacking = model.items.find((_, place) => products.some((own) => !Number.isFinite(own[place])));
  const rest = none?.checked ? [model.items.map((_, place) => Number(place === model.alone[0]))] : [];
  const names = [...products.map((_, k) => `Product ${k + 1}`), ...rest.map(() => "None")];
  const share = (value) => `${(100 * value).toFixed(1)}%`, span = ([, low, high]) => `${share(low)} to ${share(high)}`;
  const found = lacking === undefined ? sharesOf([...products, ...rest]) : [];
  const bar = (value) => element("meter", { value, className: "bar" });
  fill("shares", ["", "Share", "Interval", ""], found.map((own, k) => [names[k], share(own[0]), span(own), bar(own[0])]));
  notes.textContent = lacking === undefined ? rangeNotes(products).join("") : `Type ${typeANumber(lacking)}.`;
  const attribute = lacking === undefined && model.market.attributes[sweep.value], values = attribute ? attribute.values : [];
  const swept = values.map((value) => sharesOf([withValue(products[0], attribute, value), ...products.slice(1), ...rest]));
  const label = (value) => (attribute.kind === "box" ? ["without", "with"][value] : String(value));
  const cells = ([first, ...others], k) => [label(values[k]), share(first[0]), span(first), ...others.map((own) => share(own[0]))];
  fill("sweep", attribute ? [attribute.name, names[0], "Interval", ...names.slice(1)] : [], swept.map(cells));
  Object.assign(market.dataset, { shares: JSON.stringify(found), sweep: JSON.stringify(swept) });
}

function openMarket() {
  const { add, drop, sweep } = market.elements, { attributes } = model.market;
  function layOut(products) {
    const rows = attributes.map((attribute) => [attribute.name, ...products.map((own, k) => field(own, k, attribute))]);
    fill("products", ["", ...products.map((_, k) => `Product ${k + 1}`)], rows);
    [add.disabled, drop.disabled] = [products.length >= MOST_PRODUCTS, products.length <= 1];
    showShares();
  }
  sweep.append(...attributes.map(({ name }, place) => new Option(name, place)));
  add.addEventListener("click", () => layOut([...enteredProducts(), enteredProducts().at(-1)]));
  drop.addEventListener("click", () => layOut(enteredProducts().slice(0, -1)));
  market.addEventListener("input", showShares);
  market.addEventListener("submit", (event) => event.preventDefault());
  whenRestored(showShares);
  layOut([0.1, 0.3, 0.5].map((share) => starts[Math.floor(share * starts.length)]));
}

if (market) openMarket();
