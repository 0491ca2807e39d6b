// Who says so: the row's dates, and what each source gives.

import { ageText } from "../shared/age.js";
import { el, fact, folded, outsideLink, section } from "../shared/dom.js";
import { header, load } from "../shared/feed.js";
import { missing } from "../shared/figures.js";
import { badge, capitalized, conditionName, kindText, rateName, tag } from "../shared/labels.js";
import { cardTable } from "../shared/table.js";
import { priceLines, ratesText } from "../shared/price-text.js";

/** @import { Column, Json, Row } from "../shared/types.js" */

/** @type {Record<string, string>} */
const STANCE_MEANS = {
  gave: "The source no longer gives the price that stands.",
  fills: "A source that agrees on input and output fills in rates that the deciding one lacks.",
  outdated: "An outdated source still gives an earlier price, and is not counted.",
  settled: "A settled difference was reviewed, or is no dispute for the reason given.",
};

const SAME_PAIR = "Its input and output are ours.";

/** @param {string | undefined} words */
const sentence = (words) => words && `${capitalized(words)}.`;

/** Give the capture that shows a row's price: its source's last, unless the row names an earlier day.
 * @param {Row} row @returns {Promise<Json | undefined>} */
async function captureOf({ source, seen }) {
  if (!seen) return header.sources[source]?.capture;
  const { sources } = await load("captures.json");
  return sources[source]?.find((/** @type {Json} */ { day }) => day === seen);
}

/** @param {Row} row */
async function facts(row) {
  const { source, keys, as_of: day, as_of_basis: kind, seller_agreed: agreed, cites, rule } = row;
  const capture = await captureOf(row);
  const dated = day ? header.dateKinds[kind] : "no source dates this price";
  const hash = [
    capture?.url ? "SHA-256 " : "Only its hash is kept: ",
    el("code", {}, capture?.sha256),
  ];
  const cited = URL.canParse(cites) && outsideLink(cites, new URL(cites).host);
  return el(
    "dl.facts",
    {},
    fact("Source", source, keys?.[source] && ["Its entry is ", el("code", {}, keys[source])]),
    fact("As of", day ? [day, tag(kind)] : "Unknown", sentence(dated)),
    fact("Decided by", rule, sentence(header.rules[rule])),
    agreed && fact("Seller last agreed", agreed.on, `In ${agreed.source}, ${ageText(agreed.on)}.`),
    cited && fact("Cites", cited, "The seller’s page that an aggregator names."),
    capture && fact("Capture", outsideLink(capture.url, capture.day), hash),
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
  /** @type {Json[]} */
  const dissent = row.dissent ?? [];
  /** @type {string[]} */
  const agreeing = row.agreed_by ?? [];
  const isRetired = row.status === "retired";
  // A source that differs on any rate has that line alone.
  const wholly = agreeing.filter((name) => !dissent.some((one) => one.source === name));
  return [
    [row.source, row.seen || isRetired ? "gave" : "decides", own],
    ...wholly.map((name) => [name, isRetired ? "gave" : "agrees", own]),
    ...(row.held?.proposed ? [[row.held.source, "proposes", priceLines(row.held.proposed)]] : []),
    ...filledBy(row).map(([source, lines]) => [source, "fills", lines]),
    ...dissent.map((one) => [
      one.source,
      one.outdated ? "outdated" : one.settled ? "settled" : "disputes",
      [one.note ?? [], priceLines(one), agreeing.includes(one.source) ? SAME_PAIR : []].flat(),
    ]),
  ].map(([name, stance, lines]) => ({ ...header.sources[name], name, stance, lines }));
}

/** @param {Row} row */
export async function evidence(row, title = "Evidence") {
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
      title: "Its entry",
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
    await facts(row),
    cardTable(`What each source says${title.slice("Evidence".length)}`, columns, said),
    footnote,
  );
}
