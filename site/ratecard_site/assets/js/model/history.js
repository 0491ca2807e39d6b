// A row's periods, as a step chart and as a table.

import { el, section } from "../shared/dom.js";
import { figure } from "../shared/figures.js";
import { conditionName, rateName, startText, tag } from "../shared/labels.js";
import { cardTable } from "../shared/table.js";
import { historyChart } from "./history-chart.js";

function flatten(period) {
  const rates = new Map();
  for (const holder of [{ rates: period.rates }, ...(period.variants ?? [])]) {
    const condition = conditionName(holder);
    for (const [name, amount] of Object.entries(holder.rates)) {
      const what = condition === "base" ? rateName(name) : condition;
      rates.set(JSON.stringify([what, name, holder.windows]), amount);
    }
  }
  return rates;
}

/** Name what differs from the period before, since the table has room for three rates only. */
function moved(period, before) {
  if (!before) return "earliest known price";
  const [now, then] = [flatten(period), flatten(before)];
  const keys = [...then.keys(), ...now.keys()].filter((key) => now.get(key) !== then.get(key));
  const names = [...new Set(keys.map((key) => JSON.parse(key)[0]))];
  const rest = names.length > 5 && ` and ${names.length - 5} more`;
  return [names.slice(0, 5).join(" · "), rest, period.change === "correction" && tag("correction")];
}

export function history(offer) {
  if (!offer.periods.length) return null;
  const { rates, variants } = offer.row;
  const periods = offer.periods.with(-1, { ...offer.periods.at(-1), rates, variants });
  const rate = (title, name) => ({
    title,
    cell: ({ rates }) => figure(rates[name]),
    style: "number",
  });
  const columns = [
    {
      title: "From",
      cell: ({ from, basis }) => [from ?? "Unknown", el("small", {}, startText(basis))],
    },
    rate("Input", "input"),
    rate("Output", "output"),
    rate("Cache read", "cache_read"),
    { title: "Source", cell: ({ source }) => source, style: "soft" },
    {
      title: "What changed",
      cell: (period) => moved(period, periods[periods.indexOf(period) - 1]),
      style: "prose soft",
    },
  ];
  const intro = periods.length === 1 && "No change is on record.";
  const newestFirst = cardTable("Price periods", columns, periods.toReversed());
  return section("History", intro, historyChart({ ...offer, periods }), newestFirst);
}
