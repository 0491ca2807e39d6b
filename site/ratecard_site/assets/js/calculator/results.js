// The priced models: totals, the chart, what was assumed, and the addends.
import { today } from "../shared/age.js";
import { el, section } from "../shared/dom.js";
import { count, counted, difference, dollars, figure, missing } from "../shared/figures.js";
import {
  capitalized,
  lifeTag,
  listed,
  modelUrl,
  rateName,
  statusBadge,
  tags,
} from "../shared/labels.js";
import { headlineText } from "../shared/price-text.js";
import { cardTable } from "../shared/table.js";
import { swatch } from "./picker.js";
import { PLANS, writesOf } from "./plans.js";
import { reuseChart } from "./reuse-chart.js";

/** @import { Column, Offer } from "../shared/types.js" */
/** @import { Line, Priced, Workload } from "./plans.js" */
/** @typedef {Offer & { place: number, costs: Record<string, Priced>, table: import("ratecard").PriceTable }} Model */

/** @param {Model} model */
function heading(model) {
  const { id, askedAs = id, place, resale, region, tier, media, scheduled = [] } = model;
  const remarks = [
    ...scheduled.map(
      (due) => `${due.from > today() ? "From" : "Since"} ${due.from}: ${headlineText(due)}`,
    ),
    media && `Text only: ${listed(media.map(rateName))} is not counted`,
  ];
  return [
    el("a", { href: modelUrl(askedAs) }, swatch(place), id),
    el(
      "small",
      {},
      statusBadge(model),
      tags(resale && "resale", region && `region ${region}`, tier),
      lifeTag(model),
    ),
    remarks.map((text) => text && el("small.toned.warn", {}, text)),
  ];
}

/** @param {Model} model @param {string} key */
function total({ costs }, key) {
  const { total, lines, refusal, lifetime } = costs[key];
  if (refusal) return [missing("not priced"), el("small", {}, refusal)];
  const derived = lines?.some((line) => line.derived) && "derived ";
  return [
    figure(total),
    el("small", {}, derived, key !== "plain" && difference(total, costs.plain.total)),
    key === "cached" &&
      el("small", {}, `${lifetime === "default" ? "unknown" : lifetime} lifetime`),
  ];
}

/** @param {Model} model */
function paysFrom({ costs: { cached } }) {
  if (!cached.breakEven)
    return cached.refusal === "no cache discount" ? "never" : missing("not priced");
  if (cached.breakEven.eq(0)) return ["always", el("small", {}, "a write costs nothing extra")];
  return [
    counted(cached.breakEven.round(0, 0).toNumber() + 1, "read"),
    el("small", {}, `break-even at ${cached.breakEven.prec(3)}`),
  ];
}

/** @param {Model[]} models */
function totals(models) {
  /** @type {Column<Model>[]} */
  const plans = PLANS.map(({ key, name }) => ({
    title: name,
    cell: (model) => total(model, key),
    style: "number",
  }));
  return cardTable(
    "Totals",
    [
      { title: "Model", cell: heading },
      ...plans,
      { title: "Cache pays from", cell: paysFrom, style: "number" },
    ],
    models,
  );
}

/** @param {Model} model */
function assumptions({ id, costs }) {
  const notes = new Set(Object.values(costs).flatMap((cost) => cost.notes ?? []));
  const items = [...notes].map((note) =>
    el(
      "li",
      {},
      `${note.startsWith(id) ? note : capitalized(note.replace(/\w+_\w+/g, rateName))}.`,
    ),
  );
  return items.length > 0 && el("div", {}, el("h3", {}, id), el("ul.notes", {}, items));
}

/** @param {Model[]} models @param {boolean} isOpen */
function addends(models, isOpen) {
  const lines = models.flatMap(({ id, costs }) =>
    PLANS.flatMap((plan) =>
      (costs[plan.key].lines ?? []).map((line) => ({ id, plan: plan.name, ...line })),
    ),
  );
  /** @type {Column<Line & { id: string, plan: string }>[]} */
  const columns = [
    { title: "Model", cell: ({ id, plan }) => [id, el("small", {}, plan)] },
    { title: "For", cell: ({ name }) => rateName(name), style: "soft wraps" },
    { title: "Count", cell: (line) => count(BigInt(line.count.toFixed())), style: "number" },
    { title: "Rate", cell: ({ rate }) => figure(rate, dollars), style: "number" },
    { title: "Amount", cell: ({ amount }) => figure(amount, dollars), style: "number" },
  ];
  return el(
    "details",
    { open: isOpen && "" },
    el("summary", {}, "Show the addends"),
    cardTable("Addends", columns, lines),
  );
}

/** @param {Model[]} models @param {Workload} workload @param {boolean} showsAddends */
export function results(models, workload, showsAddends) {
  const writes = writesOf(workload);
  const split = `${counted(writes, "write")} and ${counted(workload.calls - writes, "read")}`;
  const intro = `${counted(workload.calls, "call")}; cached, that is ${split} of a prefix of ${counted(workload.prefix, "token")}.`;
  const charted = models.filter(({ costs }) => costs.cached.breakEven);
  const always =
    "Text tokens at today’s rates, at the global endpoint unless the id names a region, with every read hitting the cache. For entries that expire between calls, use “ratecard cache plan”.";
  return [
    section("Total cost", intro, totals(models), addends(models, showsAddends)),
    charted.length > 0 && section("When caching pays", null, reuseChart(charted)),
    section("Assumptions", always, models.map(assumptions)),
  ];
}
