// Every rate of a row, under every condition.

import { el, section } from "../shared/dom.js";
import { dollars, figure } from "../shared/figures.js";
import { capitalized, conditionName, rateName, windowsText } from "../shared/labels.js";
import { pagedTable, table } from "../shared/table.js";

const isFee = (name) => name.includes("_per_");

function condition(holder) {
  const hours = holder.windows && el("small", {}, windowsText(holder.windows));
  return [capitalized(conditionName(holder)), hours];
}

function tokenRates(holders) {
  const names = new Set(holders.flatMap(({ rates }) => Object.keys(rates)));
  const columns = [...names]
    .filter((name) => !isFee(name))
    .map((name) => ({
      title: capitalized(rateName(name)),
      cell: ({ rates }) => figure(rates[name], dollars),
      style: "number",
    }));
  return pagedTable("Token rates", [{ title: "When", cell: condition }, ...columns], holders, 16);
}

function fees(holders) {
  const listed = holders.flatMap((holder) =>
    Object.keys(holder.rates)
      .filter(isFee)
      .map((name) => ({ name, holder })),
  );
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

/** Put regions that charge the same on one line. */
function byRegions(variants) {
  const lines = new Map();
  for (const { tier, above_tokens, windows, rates, region } of variants) {
    const line = { tier, above_tokens, windows, rates };
    const key = JSON.stringify([line, Boolean(region)]);
    const earlier = lines.get(key)?.region;
    lines.set(key, { ...line, region: earlier ? `${earlier} · ${region}` : region });
  }
  return [...lines.values()];
}

export function rates(row) {
  const holders = [{ rates: row.rates }, ...byRegions(row.variants ?? [])];
  const intro = "USD per million tokens. A dash means that no source states the rate.";
  return section("Rates", intro, tokenRates(holders), fees(holders));
}
