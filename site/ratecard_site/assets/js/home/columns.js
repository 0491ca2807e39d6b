// The columns of the price table. A heading sorts one way, then the other, then not at all.

import { el } from "../shared/dom.js";
import { figure, missing } from "../shared/figures.js";
import { modelUrl, statusBadge, tag } from "../shared/labels.js";

const seller = (row) => [row.seller, row.resale && tag("resale")];
const status = (row) => statusBadge(row.status, row.confirmedOn);

function model(row) {
  const onPhones = el("small.narrow-only", {}, status(row));
  const resale = row.resale && el("span.tag.narrow-only", {}, "resale");
  // A wide table has a column for the seller, so there the id's prefix is hidden.
  const prefix = row.resale && el("span.muted.narrow-only", {}, `${row.seller}/`);
  const link = el("a", { href: modelUrl(row.id), "aria-label": row.id }, prefix, row.model);
  return [link, row.kind && tag(row.kind), resale, onPhones];
}

const COLUMNS = [
  { key: "model", name: "Model", cell: model },
  { key: "seller", name: "Seller", cell: seller, style: "soft wide-only" },
  { key: "input", name: "Input", cell: (row) => figure(row.input), style: "number" },
  { key: "output", name: "Output", cell: (row) => figure(row.output), style: "number" },
  {
    key: "cache",
    name: "Cache read",
    cell: (row) => figure(row.cacheRead),
    style: "number wide-only",
  },
  { key: "status", name: "Status", cell: status, style: "wide-only" },
  {
    key: "date",
    name: "As of",
    cell: (row) => row.asOf ?? missing("no source dates it"),
    style: "soft wide-only",
  },
  { key: "sellers", name: "Sellers", cell: (row) => row.sellers, style: "number soft wide-only" },
];

export function columns(sort, sortBy) {
  return COLUMNS.map(({ key, name, cell, style }) => {
    const place = [key, `-${key}`].indexOf(sort);
    const onclick = () => sortBy([key, `-${key}`, ""][place + 1]);
    const title = el("button", { type: "button", "data-sort": key, onclick }, name);
    return { title, cell, style, sorted: ["ascending", "descending"][place] };
  });
}
