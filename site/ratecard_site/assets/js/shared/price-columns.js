// The columns of a table of prices, and how each sorts.
import { el } from "./dom.js";
import { header } from "./feed.js";
import { briefCount, briefDollars, figure, missing } from "./figures.js";
import { STATUSES, lifeTag, modelUrl, rangeText, rateName, statusBadge, tags } from "./labels.js";
import { billedBy, ratesNow, unitText, unitsNow } from "./price-text.js";
import { sortable, sorted } from "./table.js";

/** @import { Child, Entry } from "./types.js" */

/** @param {Entry} entry */
const seller = (entry) => [entry.seller, tags(entry.resale && "resale")];

/** @param {Entry} entry */
const model = (entry) => [
  el("a", { href: modelUrl(entry.askedAs ?? entry.id), "aria-label": entry.id }, entry.model),
  tags(entry.kind, entry.region && `region ${entry.region}`, entry.tier),
  lifeTag(entry),
  el("small.narrow-only", {}, seller(entry), " ", statusBadge(entry)),
];

/** Lead with what the model is mainly billed by: a medium's tokens, text or a unit.
 * @param {Entry} entry @param {string} side */
function rate(entry, side) {
  const [rates, name] = [ratesNow(entry), billedBy(entry, side)];
  const { cache_read: cached, [side]: text } = rates;
  const [unit] = unitsNow(entry);
  const hasUnit = unit && side === (/image|pixel|video/.test(unit[0]) ? "output" : "input");
  if (hasUnit && !text) return [rangeText(unit[1], unit[2]), el("small", {}, rateName(unit[0]))];
  return [
    figure(rates[name]),
    name !== side && el("small", {}, rateName(name)),
    name !== side && text && el("small", {}, `text ${briefDollars(text)}`),
    hasUnit && el("small", {}, `or ${unitText(unit)}`),
    side === "input" && cached && el("small.narrow-only", {}, `${briefDollars(cached)} cached`),
  ];
}

/** @param {Entry} entry */
const asOf = ({ asOf: [day, kind] = ["", ""] }) =>
  day
    ? el("time", { title: header.dateKinds[kind] }, day, " ", el("span.kind", {}, kind))
    : missing("no source dates it");

/** @param {string} side */
const amount = (side) => (/** @type {Entry} */ entry) => {
  const rate = ratesNow(entry)[billedBy(entry, side)];
  return rate === undefined ? null : Number(rate);
};

/** @param {Entry} entry */
const maxInput = ({ maxInput: most }) => (most ? briefCount(most) : missing("not known"));

/** @param {Entry} entry */
const sellers = (entry) => entry.sellers ?? 0;

/** By sort key: a title, a cell, what it sorts by, and a style.
 * @type {Record<string, [string, (entry: Entry) => Child, (entry: Entry) => string | number | null, string?]>} */
const COLUMNS = {
  model: ["Model", model, (one) => one.model],
  seller: ["Seller", seller, (one) => one.seller, "soft wide-only"],
  input: ["Input", (one) => rate(one, "input"), amount("input"), "number"],
  output: ["Output", (one) => rate(one, "output"), amount("output"), "number"],
  cache: ["Cache read", (one) => rate(one, "cache_read"), amount("cache_read"), "number wide-only"],
  context: ["Max input", maxInput, (one) => one.maxInput ?? null, "number soft wide-only"],
  status: ["Status", statusBadge, (one) => STATUSES.indexOf(one.status), "wide-only"],
  date: ["As of", asOf, (one) => one.asOf?.[0] ?? null, "soft widest-only"],
  sellers: ["Sellers", sellers, sellers, "number soft widest-only"],
};
const KEYS = new Map(Object.entries(COLUMNS).map(([key, column]) => [key, column[2]]));
// Prices of one unit stand together, since those of two units do not compare.
KEYS.set("unit", (entry) => {
  const [[name, lowest] = []] = unitsNow(entry);
  return name ? header.unitRates.indexOf(name) * 1e6 + Number(lowest) : null;
});

/** Prices by the unit follow those by the token.
 * @template {Entry} Item @param {Item[]} entries @param {string} sort */
export function sortedPrices(entries, sort) {
  if (!/input|output/.test(sort)) return sorted(entries, sort, KEYS);
  const byUnit = sorted(
    entries.filter(({ units }) => units),
    sort.replace(/\w+/, "unit"),
    KEYS,
  );
  return sorted([...byUnit, ...entries.filter(({ units }) => !units)], sort, KEYS);
}

/** @param {string} sort @param {(sort: string) => void} sortBy */
export const priceColumns = (sort, sortBy) =>
  Object.entries(COLUMNS).map(([key, [name, cell, , style]]) => ({
    ...sortable(key, name, sort, sortBy),
    key,
    cell,
    style,
  }));
