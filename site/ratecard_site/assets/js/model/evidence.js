// Who says so: the row's dates, and what each source gives.

import { el, fact, folded, outsideLink, section } from "../shared/dom.js";
import { header } from "../shared/feed.js";
import { missing } from "../shared/figures.js";
import { badge, capitalized, conditionName, kindText, rateName } from "../shared/labels.js";
import { cardTable } from "../shared/table.js";
import { priceLines, ratesText } from "../shared/price-text.js";

/** @import { Column, Json, Row } from "../shared/types.js" */

/** @type {Record<string, string>} */
const DATE_MEANS = {
  effective: "The day the price took effect, by the source’s account.",
  published: "The day the seller published its price list.",
  entry: "The day the source last edited its entry, which may predate the price.",
};
/** @type {Record<string, string>} */
const STANCE_MEANS = {
  gave: "The source no longer gives the price that stands.",
  fills: "A source that agrees on input and output fills in rates that the credited one lacks.",
  outdated: "An outdated source still gives an earlier price, and abstains.",
  settled: "A settled difference was reviewed, or is no dispute for the reason given.",
};

/** @param {Row} row */
function facts(row) {
  const undated = "No agreeing source dates this price.";
  return el(
    "dl.facts",
    {},
    fact("Source", row.source, "The source credited with the price."),
    fact("As of", row.as_of ?? "Unknown", row.as_of ? DATE_MEANS[row.as_of_basis] : undated),
    fact("First seen", row.first_seen, "The first capture that showed this price."),
    fact(
      "Decided by",
      row.rule,
      row.rule in header.rules && `${capitalized(header.rules[row.rule])}.`,
    ),
  );
}

/** @param {Row} row */
function filledBy(row) {
  /** @type {Map<string, string[]>} */
  const lines = new Map();
  for (const holder of /** @type {Json[]} */ ([row, ...(row.variants ?? [])])) {
    for (const [source, names] of Object.entries(holder.filled_from ?? {})) {
      const line = `${conditionName(holder)}: ${names.map(rateName).join(" · ")}`;
      lines.set(source, [...(lines.get(source) ?? []), line]);
    }
  }
  return [...lines];
}

/** @param {Row} row @returns {Json[]} */
function statements(row) {
  const { input, output } = row.rates;
  const own = input ? [ratesText({ input, ...(output && { output }) })] : priceLines(row);
  // A source's last capture no longer shows a retired row, nor a held row's old price.
  const hasLeft = (/** @type {string} */ name) =>
    row.status === "retired" || row.held?.source === name;
  /** @type {Json[]} */
  const dissent = row.dissent ?? [];
  return [
    ...[row.source, ...(row.agreed_by ?? [])].map((name, place) => [
      name,
      hasLeft(name) ? "gave" : place ? "agrees" : "credited",
      own,
    ]),
    ...(row.held?.proposed ? [[row.held.source, "proposes", priceLines(row.held.proposed)]] : []),
    ...filledBy(row).map(([source, lines]) => [source, "fills", lines]),
    ...dissent.map((one) => [
      one.source,
      one.outdated ? "outdated" : one.settled ? "settled" : "disputes",
      [one.note ?? [], priceLines(one)].flat(),
    ]),
  ].map(([name, stance, lines]) => ({ ...header.sources[name], name, stance, lines }));
}

/** @param {Row} row */
export function evidence(row, title = "Evidence") {
  /** @type {Column<Json>[]} */
  const columns = [
    {
      title: "Source",
      cell: (one) => [outsideLink(one.url, one.name), el("small", {}, kindText(one))],
    },
    { title: "Stance", cell: ({ stance }) => badge(stance) },
    {
      title: "Read on",
      cell: ({ stance, checked }) =>
        (stance !== "gave" && checked) || missing("not in its last reading"),
      style: "soft",
    },
    // A cloud's row can have a line for each of a hundred regions.
    {
      title: "Price",
      cell: ({ lines }) =>
        folded(
          lines.map((/** @type {string} */ line) => el("div", {}, line)),
          2,
        ),
      style: "prose",
    },
    {
      title: "Its key",
      cell: ({ name }) => (row.keys?.[name] ? el("code", {}, row.keys[name]) : missing("none")),
      style: "prose soft",
    },
  ];
  const said = statements(row);
  const meanings = new Set(said.map(({ stance }) => STANCE_MEANS[stance]).filter(Boolean));
  const footnote = meanings.size > 0 && el("p.footnote", {}, [...meanings].join(" "));
  return section(
    title,
    null,
    facts(row),
    cardTable(`What each source says${title.slice("Evidence".length)}`, columns, said),
    footnote,
  );
}
