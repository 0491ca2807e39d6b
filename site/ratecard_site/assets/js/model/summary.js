// The top of a model's page: the answer, whose price this is, and the figures most people came for.
import { el, fact } from "../shared/dom.js";
import { figure } from "../shared/figures.js";
import { badge, capitalized, modelLink, query, rangeText, rateName } from "../shared/labels.js";
import { unitsNow } from "../shared/price-text.js";

/** @import { Child, Offer } from "../shared/types.js" */

/** @param {Offer} offer */
function soldBy({ seller, lab, resale, aliases, rowId }) {
  const link = el("a", { href: `./?${query({ seller })}` }, seller);
  const words = resale
    ? ["A resale price, set by ", link, lab ? `. The model is made by ${lab}.` : "."]
    : ["The lab’s own price, from ", link, "."];
  const snapshot = rowId && [" This snapshot is priced as ", modelLink(rowId), "."];
  return el("p", {}, words, snapshot, aliases && ` Also known as ${aliases.join(", ")}.`);
}

/** @param {Offer} offer */
function tiles(offer) {
  const { rates, media = [] } = offer;
  const tokens = "input" in rates ? [...media, "input", "output", "cache_read"] : [];
  return [
    tokens.map((name) =>
      fact(
        capitalized(rateName(name)),
        figure(rates[name]),
        name in rates ? "per million tokens" : "not listed",
      ),
    ),
    unitsNow(offer).map(([name, low, high]) =>
      fact(capitalized(rateName(name)), rangeText(low, high), low !== high && "by option"),
    ),
  ];
}

/** @param {Offer} offer @param {Child} answer */
export function summary(offer, answer) {
  const { id, askedAs = id, status, rates } = offer;
  const href = `calculator.html?${query({ model: askedAs })}`;
  const calculator = "input" in rates && el("a.button", { href }, "Price a workload");
  const meaning = el("a", { href: "sources.html#statuses" }, "What this means");
  return [
    el("div.title", {}, el("div", {}, el("h1", {}, id), answer, soldBy(offer)), calculator),
    el("dl.headline", {}, tiles(offer), fact("Status", badge(status), meaning)),
  ];
}
