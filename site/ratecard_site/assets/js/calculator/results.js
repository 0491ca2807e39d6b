// The priced models: totals, the chart, what was assumed, and the addends.

import { el, section } from "../shared/dom.js";
import { count, counted, difference, dollars, figure, missing } from "../shared/figures.js";
import { capitalized, modelUrl, rateName, statusBadge, tag } from "../shared/labels.js";
import { cardTable, table } from "../shared/table.js";
import { swatch } from "./picker.js";
import { PLANS, writesOf } from "./plans.js";
import { reuseChart } from "./reuse-chart.js";

function heading({ id, place, row, confirmedOn }) {
  const standing = el(
    "small",
    {},
    statusBadge(row.status, confirmedOn),
    row.resale && tag("resale"),
  );
  return [el("a", { href: modelUrl(id) }, swatch(place), id), standing];
}

function total({ costs }, key) {
  const { total, lines, refusal } = costs[key];
  if (refusal) return [missing("not priced"), el("small", {}, refusal)];
  const saving = key !== "plain" && difference(total, costs.plain.total);
  const derived = lines.some((line) => line.derived) && "derived ";
  return [figure(total), el("small", {}, derived, saving)];
}

function paysFrom({ even }) {
  if (!even) return missing("not priced");
  if (even.reads === null) return "never";
  return even.reads ? counted(even.reads, "read") : "always";
}

function totals(models) {
  const plans = PLANS.map(({ key, name }) => ({
    title: name,
    cell: (model) => total(model, key),
    style: "number",
  }));
  const even = { title: "Cache pays from", cell: paysFrom, style: "number" };
  return cardTable("Totals", [{ title: "Model", cell: heading }, ...plans, even], models);
}

function assumptions({ id, row, costs }) {
  const notes = new Set(Object.values(costs).flatMap((cost) => cost.notes ?? []));
  if (row.base_region)
    notes.add(`no global price is known; this is the price in ${row.base_region}`);
  if (row.rates.cache_storage_per_mtok_hour)
    notes.add("an explicit cache's storage is not counted");
  const items = [...notes].map((note) => el("li", {}, `${capitalized(note)}.`));
  return items.length > 0 && el("div", {}, el("h3", {}, id), el("ul.notes", {}, items));
}

function addends(models) {
  const lines = models.flatMap(({ id, costs }) =>
    PLANS.flatMap((plan) => (costs[plan.key].lines ?? []).map((line) => ({ id, plan, ...line }))),
  );
  const columns = [
    { title: "Model", cell: ({ id }) => id },
    { title: "Plan", cell: ({ plan }) => plan.name, style: "soft" },
    { title: "For", cell: ({ name }) => rateName(name), style: "soft" },
    { title: "Count", cell: (line) => count(BigInt(line.count.toFixed())), style: "number" },
    { title: "Rate", cell: ({ rate }) => figure(rate, dollars), style: "number" },
    { title: "Amount", cell: ({ amount }) => figure(amount, dollars), style: "number" },
  ];
  return el("details", {}, el("summary", {}, "Show the addends"), table("Addends", columns, lines));
}

export function results(models, workload) {
  const writes = writesOf(workload);
  const split = `${counted(writes, "write")} and ${counted(workload.calls - writes, "read")}`;
  const charted = models.filter(({ even }) => even);
  const intro = `${counted(workload.calls, "call")}; cached, that is ${split} of the prefix.`;
  const always =
    "Text tokens at the global endpoint, with every read hitting the cache. Sellers do not cache " +
    "a short prefix, and entries expire: “ratecard cache plan” counts both, and this page neither.";
  return [
    section("Total cost", intro, totals(models), addends(models)),
    charted.length > 0 && section("When caching pays", null, reuseChart(charted, workload)),
    section("Assumptions", always, models.map(assumptions)),
  ];
}
