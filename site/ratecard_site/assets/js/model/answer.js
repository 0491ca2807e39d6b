// The one sentence that opens a model's page: which number to use, on whose word, and what is coming.
import { ageText, lifeOf } from "../shared/age.js";
import { el } from "../shared/dom.js";
import { modelLink } from "../shared/labels.js";
import { headlineText } from "../shared/price-text.js";

/** @import { Child, Json, Offer, Row } from "../shared/types.js" */

/** @param {string[]} names */
const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {Row} row @returns {Json[]} */
export const openDissent = (row) =>
  (row.dissent ?? []).filter((/** @type {Json} */ one) => !one.outdated && !one.settled);

/** @param {Offer} offer */
function whoSaysSo({ row, confirmedOn }) {
  if (row.status === "confirmed") {
    return `as ${row.seller} itself confirmed${confirmedOn ? ` on ${confirmedOn} (${ageText(confirmedOn)})` : ""}`;
  }
  const sources = listed([row.source, ...(row.agreed_by ?? [])]);
  if (row.status === "held")
    return `the last accepted price, from ${sources}, while a change waits for review`;
  if (row.status === "retired") return `the last price that ${sources} gave before dropping it`;
  const against = [...new Set(openDissent(row).map((one) => one.source))];
  if (row.status === "disputed")
    return `according to ${sources}, though ${listed(against)} ${against.length > 1 ? "differ" : "differs"}`;
  return `according to ${sources}${row.agreed_by?.length ? "" : " alone"}, with no confirmation from ${row.seller}`;
}

/** @param {Offer} offer @returns {Child[]} */
function whatIsComing({ row, facts }) {
  const [due] = row.scheduled ?? [];
  const { shutdown_on: day, successor, routed_to: routedTo } = facts;
  const next = routedTo
    ? [", and calls go to ", modelLink(routedTo)]
    : successor && [", and its successor is ", modelLink(successor)];
  return [
    due && `; from ${due.from}, ${due.source} announces ${headlineText(due)}`,
    day && [
      `; it ${lifeOf(day) === "ended" ? "was" : "will be"} shut down on ${day} (${ageText(day)})`,
      next,
    ],
  ];
}

/** @param {Offer} offer */
export function answer(offer) {
  const { row, facts } = offer;
  const isOver = row.status === "retired" || lifeOf(facts.shutdown_on) === "ended";
  const verb = isOver ? "It cost" : ["held", "disputed"].includes(row.status) ? "Use" : "It costs";
  return el(
    "p.answer",
    {},
    `${verb} `,
    el("strong", {}, headlineText(row)),
    `, ${whoSaysSo(offer)}`,
    whatIsComing(offer),
    ".",
  );
}
