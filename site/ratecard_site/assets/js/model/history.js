// A row's periods, as a step chart and as a table, and what was repaired in them.
import { el, folded, outsideLink, section } from "../shared/dom.js";
import { figure } from "../shared/figures.js";
import { capitalized, conditionName, rateName, startText, tag } from "../shared/labels.js";
import { headlineText, priceLines } from "../shared/price-text.js";
import { cardTable } from "../shared/table.js";
import { historyChart } from "./history-chart.js";

/** @import { Column, Json, Row } from "../shared/types.js" */

/** @param {Json} period */
function flatten(period) {
  /** @type {Map<string, string>} */
  const rates = new Map();
  for (const holder of [{ rates: period.rates }, ...(period.variants ?? [])]) {
    const condition = conditionName(holder);
    for (const [name, amount] of Object.entries(holder.rates)) {
      rates.set(
        JSON.stringify([condition === "base" ? rateName(name) : condition, name, holder.windows]),
        amount,
      );
    }
  }
  return rates;
}

/** Name what differs from the period before, since the table has room for three rates only.
 * @param {Json} period @param {Json | undefined} before */
function moved(period, before) {
  if (!before) return "earliest known price";
  const [now, then] = [flatten(period), flatten(before)];
  const keys = [...then.keys(), ...now.keys()].filter((key) => now.get(key) !== then.get(key));
  const names = [...new Set(keys.map((key) => JSON.parse(key)[0]))];
  const isRepricing = keys.some((key) => now.has(key) && then.has(key));
  const { reason, reason_url: url } = period.changed ?? {};
  const why = [
    isRepricing ? period.why : "newly listed, or no longer",
    (reason || url) && ["; ", outsideLink(url, reason ?? "stated reason")],
  ];
  return [
    folded(
      names.map((name, place) => (place ? ` · ${name}` : name)),
      5,
    ),
    el("small", {}, why),
  ];
}

/** @param {Json} period */
function start({ from, basis, changed, repairs }) {
  const since = basis === "observed" && changed?.old_price_seen;
  return [
    from ?? "Unknown",
    repairs && tag("repaired"),
    el("small", {}, since ? `changed after ${since}` : startText(basis)),
  ];
}

/** @param {Json} repair */
function repairItem({ from, until, was, on, why }) {
  const days = `${from ? `From ${from} until` : "Until"} ${until}`;
  return el(
    "li",
    {},
    `${days}, earlier feeds gave ${priceLines(was).join("; ")}. Repaired on ${on}: ${why}.`,
  );
}

/** @param {string} id @param {{ row: Row, periods: Json[] }} priced */
export function history(id, { row, periods: stored }, title = "History") {
  if (!stored.length) return null;
  const periods = stored.with(-1, { ...stored.at(-1), rates: row.rates, variants: row.variants });
  const byToken = "input" in row.rates;
  const names = byToken ? ["input", "output", "cache_read"] : Object.keys(row.rates);
  /** @type {Column<Json>[]} */
  const amounts = byToken
    ? names.map((name) => ({
        title: capitalized(rateName(name)),
        cell: ({ rates }) => figure(rates[name]),
        style: "number",
      }))
    : [{ title: "Price", cell: headlineText, style: "prose" }];
  /** @type {Column<Json>[]} */
  const columns = [
    { title: "From", cell: start },
    ...amounts,
    { title: "Source", cell: ({ source }) => source, style: "soft" },
    {
      title: "What changed",
      cell: (period) => moved(period, periods[periods.indexOf(period) - 1]),
      style: "prose soft",
    },
  ];
  const drawn = names.filter((name) => periods.some(({ rates }) => name in rates));
  const repairs = periods.flatMap((period) => period.repairs ?? []).map(repairItem);
  return section(
    title,
    periods.length === 1 && "No change is on record.",
    periods.length > 1 && drawn.length > 0 && historyChart(id, row, periods, drawn),
    cardTable(`Price periods${title.slice("History".length)}`, columns, periods.toReversed()),
    repairs.length > 0 && [el("h3", {}, "Repairs"), el("ul.notes", {}, repairs)],
  );
}
