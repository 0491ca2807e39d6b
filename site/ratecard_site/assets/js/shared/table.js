// A table from columns. The first one heads its row.
import { el, fill, focusOn } from "./dom.js";
import { count } from "./figures.js";
import { keep, kept } from "./url-state.js";

/** @import { Column } from "./types.js" */

/** @template Item @param {string} label @param {Column<Item>[]} columns @param {Item[]} items */
export function table(label, columns, items) {
  const heads = columns.map(({ title, style, sorted }) =>
    el("th", { scope: "col", class: style, "aria-sort": sorted }, title),
  );
  const rows = items.map((item) =>
    el(
      "tr",
      {},
      columns.map(({ cell, style }, place) =>
        el(place ? "td" : "th", { scope: !place && "row", class: style }, cell(item)),
      ),
    ),
  );
  const body = el("tbody", {}, rows);
  columns.forEach((_, place) => alignPoints(body, heads[place], place));
  const grid = el("table", {}, el("thead", {}, el("tr", {}, heads)), body);
  return el("div.sheet", { role: "region", "aria-label": label, tabindex: 0 }, grid);
}

/** A table whose rows become cards on a phone, for when no column can be spared.
 * @template Item @param {string} label @param {Column<Item>[]} columns @param {Item[]} items */
export function cardTable(label, columns, items) {
  const sheet = table(label, columns, items);
  sheet.classList.add("cards");
  for (const cell of sheet.querySelectorAll("td"))
    cell.dataset.label = String(columns[cell.cellIndex].title);
  return sheet;
}

/** A table that shows `first` rows, and more at each press of its button. Back returns to as many.
 * @template Item @param {string} label @param {Column<Item>[]} columns @param {Item[]} items @param {number} first */
export function pagedTable(label, columns, items, first, step = 200) {
  const holder = el("div");
  /** @param {number} shown */
  function show(shown) {
    const left = items.length - shown;
    const more = () => {
      keep(label, shown + step);
      show(shown + step);
      focusOn(holder, ".sheet");
      focusOn(holder, `tbody tr:nth-child(${shown + 1}) a`);
    };
    const button =
      left > 0 &&
      el(
        "button.button.more",
        { type: "button", onclick: more },
        `Show ${count(Math.min(step, left))} more`,
      );
    fill(holder, table(label, columns, items.slice(0, shown)), button);
  }
  show(kept(label) ?? first);
  return holder;
}

/** A heading that sorts one way, then the other, then not at all.
 * @param {string} key @param {string} name @param {string} sort @param {(sort: string) => void} sortBy */
export function sortable(key, name, sort, sortBy) {
  const place = [key, `-${key}`].indexOf(sort);
  const onclick = () => sortBy([key, `-${key}`, ""][place + 1]);
  return {
    title: el("button", { type: "button", "data-sort": key, onclick }, name),
    sorted: ["ascending", "descending"][place],
  };
}

/** A leading minus reverses the order. An unknown value is last either way: it is not cheap.
 * @template Item @param {Item[]} items @param {string} sort @param {Map<string, (item: Item) => string | number | null>} keys */
export function sorted(items, sort, keys) {
  const keyOf = keys.get(sort.replace(/^-/, ""));
  if (!keyOf) return items;
  const direction = sort.startsWith("-") ? -1 : 1;
  const keyed = items.map((item) => ({ key: keyOf(item), item }));
  keyed.sort(({ key: a }, { key: b }) =>
    a === null || b === null ? +(a === null) - +(b === null) : direction * (+(a > b) - +(a < b)),
  );
  return keyed.map(({ item }) => item);
}

/** Pad a column's figures, and its heading by as much as the shortest, so that all line up.
 * @param {HTMLElement} body @param {HTMLElement} head @param {number} place */
function alignPoints(body, head, place) {
  const figures = /** @type {HTMLElement[]} */ ([
    ...body.querySelectorAll(`td.number:nth-child(${place + 1}) > :is(data, .missing)`),
  ]);
  const places = figures.map((node) => node.textContent?.split(".")[1]?.length ?? 2);
  const most = Math.max(...places);
  figures.forEach((node, at) => (node.dataset.pad = "0".repeat(most - places[at])));
  if (figures.length) head.dataset.pad = "0".repeat(most - Math.min(...places));
}
