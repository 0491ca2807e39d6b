// Who says so: the row's dates, and what each source gives.

import { el, fact, outsideLink, section } from "../shared/dom.js";
import { header } from "../shared/feed.js";
import { missing } from "../shared/figures.js";
import { badge, conditionName, rateName } from "../shared/labels.js";
import { cardTable } from "../shared/table.js";
import { priceLines, ratesText } from "./price-text.js";

const LINES_SHOWN = 2;
const DATE_MEANS = {
  effective: "The day the price took effect, by the source’s account.",
  published: "The day the seller published its price list.",
  entry: "The day the source last edited its entry, which may predate the price.",
};
const STANCE_MEANS = {
  fills: "A source that agrees on input and output fills in rates that the credited one lacks.",
  outdated: "An outdated source still gives an earlier price, and abstains.",
  settled: "A settled difference was reviewed, or is no dispute for the reason given.",
};
const RULE_MEANS = {
  "only-source": "One source gives a price.",
  unanimous: "The sources that give a price agree.",
  "seller-catalog": "The seller’s own catalog outranks aggregators.",
  "vendor-page": "The vendor’s price page sided with this value.",
  majority: "Most sources give this value.",
  "outdated-abstains": "Sources that still give an earlier price abstained.",
  "already-published": "The sources are tied, so the published price stays.",
  "fixed-order": "The sources are tied, so a fixed order of sources decided.",
  correction: "A reviewed correction outranks every source.",
};

function facts(row) {
  const undated = "No agreeing source dates this price.";
  return el(
    "dl.facts",
    {},
    fact("Source", row.source, "The source credited with input and output."),
    fact("As of", row.as_of ?? "Unknown", row.as_of ? DATE_MEANS[row.as_of_basis] : undated),
    fact("First seen", row.first_seen, "The first capture that showed this input and output."),
    fact("Decided by", row.rule, RULE_MEANS[row.rule]),
  );
}

function filledBy(row) {
  const lines = new Map();
  for (const holder of [row, ...(row.variants ?? [])]) {
    for (const [source, names] of Object.entries(holder.filled_from ?? {})) {
      const line = `${conditionName(holder)}: ${names.map(rateName).join(" · ")}`;
      lines.set(source, [...(lines.get(source) ?? []), line]);
    }
  }
  return [...lines];
}

const dissentLines = (entry) => (entry.note ? [entry.note] : []).concat(priceLines(entry));

function statements(row) {
  const { input, output } = row.rates;
  const pair = [ratesText({ ...(input && { input }), ...(output && { output }) })];
  const stanceOf = ({ outdated, settled }) =>
    (outdated && "outdated") || (settled && "settled") || "disputes";
  return [
    [row.source, "credited", pair],
    ...(row.agreed_by ?? []).map((source) => [source, "agrees", pair]),
    ...filledBy(row).map(([source, lines]) => [source, "fills", lines]),
    ...(row.dissent ?? []).map((entry) => [entry.source, stanceOf(entry), dissentLines(entry)]),
  ].map(([name, stance, lines]) => ({ name, stance, lines, ...header.sources[name] }));
}

/** A cloud's row can have a line for each of a hundred regions. */
function folded(lines) {
  const nodes = lines.map((line) => el("div", {}, line));
  if (nodes.length <= LINES_SHOWN + 1) return nodes;
  const rest = nodes.splice(LINES_SHOWN);
  return [nodes, el("details", {}, el("summary", {}, `${rest.length} more`), rest)];
}

export function evidence({ row }) {
  // A source's last capture no longer shows a retired row, nor a held row's old price.
  const current = row.status !== "retired" && row.status !== "held";
  const columns = [
    {
      title: "Source",
      cell: ({ name, url, kind }) => [outsideLink(url, name), el("small", {}, kind)],
    },
    { title: "Stance", cell: ({ stance }) => badge(stance) },
    current && {
      title: "Read on",
      cell: ({ checked }) => checked ?? missing("never"),
      style: "soft",
    },
    { title: "Gives", cell: ({ lines }) => folded(lines), style: "prose" },
    {
      title: "Its key",
      cell: ({ name }) => (row.keys?.[name] ? el("code", {}, row.keys[name]) : missing("none")),
      style: "prose soft",
    },
  ];
  const said = statements(row);
  const sources = cardTable("What each source says", columns.filter(Boolean), said);
  const meanings = new Set(said.map(({ stance }) => STANCE_MEANS[stance]).filter(Boolean));
  const footnote = meanings.size > 0 && el("p.footnote", {}, [...meanings].join(" "));
  return section("Evidence", null, facts(row), sources, footnote);
}
