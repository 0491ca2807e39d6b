// Every rate of a row, under every condition.

import { el, section } from "../shared/dom.js";
import { header } from "../shared/feed.js";
import { dollars, figure } from "../shared/figures.js";
import { capitalized, conditionName, rateName, windowsText } from "../shared/labels.js";
import { dueNow } from "../shared/price-text.js";
import { pagedTable, table } from "../shared/table.js";

/** @import { Column, Json, Row } from "../shared/types.js" */

/** @param {string} name */
const isFee = (name) => header.fees.includes(name);

/** @param {Json} holder */
function condition(holder) {
  const hours = holder.windows && el("small", {}, windowsText(holder.windows));
  return [capitalized(conditionName(holder)), hours];
}

/** @param {string} label @param {Json[]} holders */
function mainRates(label, holders) {
  const names = new Set(holders.flatMap(({ rates }) => Object.keys(rates)));
  /** @type {Column<Json>[]} */
  const columns = [...names]
    .filter((name) => !isFee(name))
    .map((name) => ({
      title: capitalized(rateName(name)),
      cell: ({ rates }) => figure(rates[name], dollars),
      style: "number",
    }));
  return pagedTable(label, [{ title: "When", cell: condition }, ...columns], holders, 16);
}

/** @param {Json[]} holders */
function fees(holders) {
  const listed = holders.flatMap((holder) =>
    Object.keys(holder.rates)
      .filter(isFee)
      .map((name) => ({ name, holder })),
  );
  /** @type {Column<Json>[]} */
  const columns = [
    { title: "Fee", cell: ({ name }) => capitalized(rateName(name)) },
    { title: "When", cell: ({ holder }) => condition(holder), style: "soft" },
    {
      title: "USD",
      cell: ({ name, holder }) => figure(holder.rates[name], dollars),
      style: "number",
    },
  ];
  return listed.length > 0 && table("Fees", columns, listed);
}

/** Put regions that charge the same on one line. @param {Json[]} variants @returns {Json[]} */
function byRegions(variants) {
  const lines = new Map();
  for (const { tier, above_tokens, windows, options, rates, region } of variants) {
    const line = { tier, above_tokens, windows, options, rates };
    const key = JSON.stringify([line, Boolean(region)]);
    const earlier = lines.get(key)?.region;
    lines.set(key, { ...line, region: earlier ? `${earlier} · ${region}` : region });
  }
  return [...lines.values()];
}

/** @param {Row} row */
export function rates(row) {
  const { rates, variants = [] } = dueNow(row) ?? row;
  const holders = [{ rates }, ...byRegions(variants)].filter(
    (one) => Object.keys(one.rates).length,
  );
  if (!("input" in row.rates))
    return section("Unit prices", "USD.", mainRates("Unit prices", holders), fees(holders));
  const intro = "USD per million tokens. A dash means that no source states the rate.";
  return section("Rates", intro, mainRates("Token rates", holders), fees(holders));
}
