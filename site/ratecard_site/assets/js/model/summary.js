// The top of a model's page: whose price this is, and the figures most people came for.

import { el, fact } from "../shared/dom.js";
import { figure } from "../shared/figures.js";
import { badge, query } from "../shared/labels.js";

function soldBy({ seller, lab, resale, kind }) {
  const link = el("a", { href: `./?${query({ seller })}` }, seller);
  const words = resale
    ? ["A resale price, set by ", link, lab ? `. The model is made by ${lab}.` : "."]
    : ["The lab’s own price, from ", link, "."];
  return el("p", {}, words, kind && ` Kind: ${kind}.`);
}

const rateTile = (name, rate) =>
  fact(name, figure(rate), rate === undefined ? "not listed" : "per million tokens");

function statusNote(row, confirmedOn) {
  if (row.status === "confirmed") return `read on ${confirmedOn ?? "an unknown day"}`;
  return row.as_of ? `price as of ${row.as_of}` : `price first seen ${row.first_seen}`;
}

export function summary({ id, row, confirmedOn }) {
  const aliases = row.aliases && el("p", {}, `Also known as ${row.aliases.join(", ")}`);
  const calculator = `calculator.html?${query({ model: id })}`;
  return [
    el(
      "div.title",
      {},
      el("div", {}, el("h1", {}, id), soldBy(row), aliases),
      el("a.button", { href: calculator }, "Price a workload"),
    ),
    el(
      "dl.headline",
      {},
      rateTile("Input", row.rates.input),
      rateTile("Output", row.rates.output),
      rateTile("Cache read", row.rates.cache_read),
      fact("Status", badge(row.status), statusNote(row, confirmedOn)),
    ),
  ];
}
