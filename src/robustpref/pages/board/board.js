"use strict";
// One label against each of the others, and what lies under the pointer on the map.
for (const section of document.querySelectorAll("section[data-board]")) {
  const { labels, order, met } = JSON.parse(section.querySelector("script").textContent);
  const results = labels.map(() => new Map());
  for (const [k, m, won, lost, tied] of met) {
    results[k].set(m, [won, lost, tied]);
    results[m].set(k, [lost, won, tied]);
  }
  const verdict = (k, m) => (order[k][m] === "1" ? "above" : order[m][k] === "1" ? "below" : "open");
  const words = { above: "Settled above", below: "Settled below", open: "Not settled" };
  const count = (value) => value.toLocaleString("en", { maximumFractionDigits: 2 });

  const picker = section.querySelector("select"), all = section.querySelector("input");
  if (!picker) continue;
  const show = () => {
    const k = picker.selectedIndex, body = section.querySelector(".opponents tbody");
    body.replaceChildren();
    labels.forEach((label, m) => {
      if (m === k || !(all.checked || results[k].has(m))) return;
      const row = body.insertRow(), counts = (results[k].get(m) ?? [0, 0, 0]).map(count);
      [m + 1, label, words[verdict(k, m)], ...counts].forEach((text, place) => {
        const cell = row.insertCell();
        cell.textContent = text;
        cell.className = ["number", "", `short ${verdict(k, m)}`][place] ?? "number";
      });
    });
  };
  picker.onchange = all.onchange = show;
  // After Back, a browser fills the fields in again without an event, around the time of this one.
  addEventListener("pageshow", () => (show(), setTimeout(show)));
  show();

  const area = section.querySelector(".area");
  const under = (event) => {
    const box = area.getBoundingClientRect(), last = labels.length - 1;
    return [(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width].map(
      (share) => Math.max(0, Math.min(last, Math.floor(share * labels.length))),
    );
  };
  area.onpointermove = (event) => {
    const [k, m] = under(event), own = results[k].get(m)?.map(count);
    const record = own ? `Won ${own[0]}, lost ${own[1]}, tied ${own[2]}.` : "They never met.";
    section.querySelector("output").textContent =
      k === m ? labels[k] : `${labels[k]} against ${labels[m]}: ${words[verdict(k, m)].toLowerCase()}. ${record}`;
  };
  area.onclick = (event) => {
    picker.selectedIndex = under(event)[0];
    show();
  };
}
