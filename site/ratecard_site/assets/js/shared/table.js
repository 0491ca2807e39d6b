// A table from columns: `{ title, cell(item), style, sorted }`. The first one heads its row.

import { el, fill } from "./dom.js";
import { count } from "./figures.js";

export function table(label, columns, items) {
  const heads = columns.map(({ title, style, sorted }) =>
    el("th", { scope: "col", class: style, "aria-sort": sorted }, title),
  );
  const body = el(
    "tbody",
    {},
    items.map((item) => tableRow(columns, item)),
  );
  for (let place = 1; place <= columns.length; place++) {
    alignPoints(body.querySelectorAll(`td.number:nth-child(${place}) > :is(data, .missing)`));
  }
  const grid = el("table", {}, el("thead", {}, el("tr", {}, heads)), body);
  return el("div.sheet", { role: "region", "aria-label": label, tabindex: 0 }, grid);
}

/** A table whose rows become cards on a phone, for when no column can be spared. */
export function cardTable(label, columns, items) {
  const sheet = table(label, columns, items);
  sheet.classList.add("cards");
  for (const cell of sheet.querySelectorAll("td"))
    cell.dataset.label = columns[cell.cellIndex].title;
  return sheet;
}

/** A table that shows `first` rows, and `step` more at each press of its button. */
export function pagedTable(label, columns, items, first, step = 200) {
  const holder = el("div");
  function show(shown) {
    const left = items.length - shown;
    const more = () => {
      show(shown + step);
      const next = holder.querySelector("tbody").rows[shown];
      (next.querySelector("a") ?? holder.firstChild).focus({ preventScroll: true });
    };
    const words = `Show ${count(Math.min(step, left))} more`;
    const button = left > 0 && el("button.button.more", { type: "button", onclick: more }, words);
    fill(holder, table(label, columns, items.slice(0, shown)), button);
  }
  show(first);
  return holder;
}

function tableRow(columns, item) {
  const cells = columns.map(({ cell, style }, place) =>
    el(place ? "td" : "th", { scope: !place && "row", class: style }, cell(item)),
  );
  return el("tr", {}, cells);
}

function alignPoints(figures) {
  const places = (node) => node.textContent.split(".")[1]?.length ?? 2;
  const most = Math.max(...Array.from(figures, places));
  for (const node of figures) node.dataset.pad = "0".repeat(most - places(node));
}
