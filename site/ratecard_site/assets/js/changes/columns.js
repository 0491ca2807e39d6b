// The columns of the table of changes.
import { el, folded, outsideLink } from "../shared/dom.js";
import { briefDollars, difference } from "../shared/figures.js";
import {
  conditionName,
  capitalized,
  modelLink,
  rangeText,
  rateName,
  startText,
  tag,
} from "../shared/labels.js";
import { unitRanges } from "../shared/price-text.js";

/** @import { Child, Column, Json } from "../shared/types.js" */

/** @type {Record<string, string>} */
const TYPES = { added: "New row", retired: "Retired", shutdown: "Shutdown date", repair: "Repair" };

/** @param {string} name @param {Child[]} values */
const line = (name, ...values) => el("div.move", {}, el("span.muted", {}, name), values);

/** @param {Json} one */
function move({ rate, when, old, new: now }) {
  const name = when ? `${rateName(rate)} (${conditionName(when)})` : rateName(rate);
  return line(
    name,
    el("span", {}, el("s.muted", {}, briefDollars(old)), " to ", briefDollars(now)),
    difference(now, old),
  );
}

/** @param {Json} change */
function rates(change) {
  if (change.shutdown_on)
    return line(
      "shuts down",
      el("span", {}, change.was && [el("s.muted", {}, change.was), " to "], change.shutdown_on),
    );
  // A rate that only began or ceased to be listed did not move.
  if (change.moves)
    return folded(
      change.moves
        .filter((/** @type {Json} */ one) => one.old !== null && one.new !== null)
        .map(move),
      3,
    );
  const tokens = ["input", "output", "output_image", "output_audio", "output_video"]
    .filter((name) => name in change.rates)
    .map((name) => [name, change.rates[name], change.rates[name]]);
  return [...tokens, ...unitRanges(change)].map(([name, low, high]) =>
    line(rateName(name), el("span", {}, rangeText(low, high))),
  );
}

/** @param {Json} change */
function whose({ type, cause, says, source, changed }) {
  if (type !== "price") return `${TYPES[type] ?? type}: ${says ?? `from ${source}`}`;
  const { reason, reason_url: url } = changed ?? {};
  const stated = (reason || url) && ["; ", outsideLink(url, reason ?? "stated reason")];
  // The sentence ends with the stated reason, which is a link here.
  return [el("span.status", { class: cause }, capitalized(says.split(";")[0])), stated];
}

/** @param {Json} change */
const model = (change) => [
  modelLink(change.id),
  change.resale && tag("resale"),
  el("small", {}, el("span.narrow-only", {}, `${change.date} · `), whose(change)),
  el("div.narrow-only", {}, rates(change)),
];

/** @type {Column<Json>[]} */
export const columns = [
  { title: "Model", cell: model },
  {
    title: "Day",
    cell: ({ date, basis }) => [date, basis && el("small", {}, startText(basis))],
    style: "wide-only",
  },
  { title: "Change", cell: rates, style: "wide-only" },
];
