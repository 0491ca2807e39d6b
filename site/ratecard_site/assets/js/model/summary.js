// The top of a model's page: the answer, whose price this is, and the figures most people came for.
import { el, fact } from "../shared/dom.js";
import { figure } from "../shared/figures.js";
import { badge, capitalized, query, rangeText, rateName } from "../shared/labels.js";
import { unitRanges } from "../shared/price-text.js";
import { answer } from "./answer.js";

/** @import { Offer, Row } from "../shared/types.js" */

/** @param {Row} row */
function soldBy({ seller, lab, resale, aliases }) {
  const link = el("a", { href: `./?${query({ seller })}` }, seller);
  const words = resale
    ? ["A resale price, set by ", link, lab ? `. The model is made by ${lab}.` : "."]
    : ["The lab’s own price, from ", link, "."];
  return el("p", {}, words, aliases && ` Also known as ${aliases.join(", ")}.`);
}

/** @param {Offer} offer */
function tiles({ row, byUnit }) {
  const tokens = "input" in row.rates ? ["input", "output", "cache_read"] : [];
  return [
    tokens.map((name) =>
      fact(
        capitalized(rateName(name)),
        figure(row.rates[name]),
        name in row.rates ? "per million tokens" : "not listed",
      ),
    ),
    unitRanges(byUnit?.row ?? row).map(([name, low, high]) =>
      fact(capitalized(rateName(name)), rangeText(low, high), low !== high && "by option"),
    ),
  ];
}

/** @param {Offer} offer */
export function summary(offer) {
  const { id, row } = offer;
  const calculator =
    "input" in row.rates &&
    el("a.button", { href: `calculator.html?${query({ model: id })}` }, "Price a workload");
  const meaning = el("a", { href: "sources.html#statuses" }, "What this means");
  return [
    el("div.title", {}, el("div", {}, el("h1", {}, id), answer(offer), soldBy(row)), calculator),
    el("dl.headline", {}, tiles(offer), fact("Status", badge(row.status), meaning)),
  ];
}
