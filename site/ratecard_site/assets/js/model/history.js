// A row's periods, as a step chart and as a table, and what was repaired in them.
import { el, folded, outsideLink, section } from "../shared/dom.js";
import { figure } from "../shared/figures.js";
import { capitalized, rateName, startText, tag } from "../shared/labels.js";
import { periodsOf } from "../shared/offers.js";
import { headlineText, priceLines } from "../shared/price-text.js";
import { cardTable } from "../shared/table.js";
import { historyChart } from "./history-chart.js";

/** @import { Column, Json, Priced } from "../shared/types.js" */

/** Name what differs from the period before, since the table has room for few rates only.
 * @param {Json} period */
function whatChanged({ moved, says, changed: { reason, reason_url: url } = {} }) {
  if (!moved) return "earliest known price";
  /** @type {string[]} */
  const names = moved.map(rateName);
  const stated = (reason || url) && ["; ", outsideLink(url, reason ?? "stated reason")];
  return [
    folded(
      names.map((name, place) => (place ? ` · ${name}` : name)),
      5,
    ),
    el("small", {}, says || "newly listed, or no longer", stated),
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
function repairItem({ from, until, was, on, says }) {
  const days = `${from ? `From ${from} until` : "Until"} ${until}`;
  return el(
    "li",
    {},
    `${days}, earlier feeds gave ${priceLines(was).join("; ")}. Repaired on ${on}: ${says}.`,
  );
}

/** @param {string} id @param {Priced} priced */
export function history(id, priced, title = "History") {
  /** @type {[Json[], Json]} */
  const [periods, { row, media = [] }] = [periodsOf(priced), priced];
  if (!periods.length) return null;
  const byToken = "input" in row.rates;
  const names = byToken ? [...media, "input", "output", "cache_read"] : Object.keys(row.rates);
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
    { title: "What changed", cell: whatChanged, style: "prose soft" },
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
