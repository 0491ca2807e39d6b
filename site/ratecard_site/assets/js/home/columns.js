// The columns of the price table.
import { el } from "../shared/dom.js";
import { briefCount, briefDollars, figure, missing } from "../shared/figures.js";
import { lifeTag, modelUrl, rangeText, rateName, statusBadge, tag } from "../shared/labels.js";
import { sortable } from "../shared/table.js";

/** @import { Child, Entry } from "../shared/types.js" */

/** @param {Entry} row */
const seller = (row) => [row.seller, row.resale && tag("resale")];
/** @param {Entry} row */
const status = (row) => statusBadge(row.status, row.confirmedOn);

/** @param {Entry} row */
function model(row) {
  const link = el("a", { href: modelUrl(row.id), "aria-label": row.id }, row.model);
  const [name, low, high] = row.byUnit ?? ["", "", ""];
  return [
    link,
    row.kind && tag(row.kind),
    lifeTag(row.shutdownOn),
    name ? el("small.unit", {}, `${rangeText(low, high)} ${rateName(name)}`) : null,
    el("small.narrow-only", {}, seller(row), " ", status(row)),
  ];
}

/** @param {Entry} row */
const input = (row) => [
  figure(row.input),
  row.cacheRead && el("small.narrow-only", {}, `${briefDollars(row.cacheRead)} cached`),
];

/** @type {[string, string, (row: Entry) => Child, string?][]} */
const COLUMNS = [
  ["model", "Model", model],
  ["seller", "Seller", seller, "soft wide-only"],
  ["input", "Input", input, "number"],
  ["output", "Output", (row) => figure(row.output), "number"],
  ["cache", "Cache read", (row) => figure(row.cacheRead), "number wide-only"],
  [
    "context",
    "Context",
    (row) => (row.context ? briefCount(row.context) : missing("not known")),
    "number soft wide-only",
  ],
  ["status", "Status", status, "wide-only"],
  ["date", "As of", (row) => row.asOf ?? missing("no source dates it"), "soft widest-only"],
  ["sellers", "Sellers", (row) => row.sellers, "number soft widest-only"],
];

/** @param {string} sort @param {(sort: string) => void} sortBy */
export const columns = (sort, sortBy) =>
  COLUMNS.map(([key, name, cell, style]) => ({
    ...sortable(key, name, sort, sortBy),
    cell,
    style,
  }));
