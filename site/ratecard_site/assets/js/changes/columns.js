// The columns of the table of changes.

import { el } from "../shared/dom.js";
import { briefDollars, difference } from "../shared/figures.js";
import { conditionName, modelLink, rateName, startText, tag } from "../shared/labels.js";

const MOVES_SHOWN = 3;

const line = (name, ...values) => el("div.move", {}, el("span.muted", {}, name), values);

function move({ rate, when, old, new: now }) {
  const name = when ? `${rateName(rate)} (${conditionName(when)})` : rateName(rate);
  const amounts = el("span", {}, el("s.muted", {}, briefDollars(old)), " to ", briefDollars(now));
  return line(name, amounts, difference(now, old));
}

function rates({ moves, rates }) {
  if (!moves) {
    const listed = ["input", "output"].filter((name) => name in rates);
    return listed.map((name) => line(name, el("span", {}, briefDollars(rates[name]))));
  }
  // A rate that only began or ceased to be listed did not move.
  const moved = moves.filter((one) => one.old !== null && one.new !== null);
  const rest = moved.length - MOVES_SHOWN;
  return [moved.slice(0, MOVES_SHOWN).map(move), rest > 0 && el("small", {}, `and ${rest} more`)];
}

function model(change) {
  return [
    modelLink(change.id),
    change.resale && tag("resale"),
    change.cause === "correction" && tag("correction"),
    el("small.wide-only", {}, `from ${change.source}`),
    el("small.narrow-only", {}, change.date, ` · ${change.source}`),
    el("div.narrow-only", {}, rates(change)),
  ];
}

export const columns = [
  { title: "Model", cell: model },
  {
    title: "Day",
    cell: ({ date, basis }) => [date, basis && el("small", {}, startText(basis))],
    style: "wide-only",
  },
  { title: "Rates", cell: rates, style: "wide-only" },
];
