// The sentences that open a model's page: which number to use, on whose word, and what is coming.
import { ageText, lifeOf, today } from "../shared/age.js";
import { el } from "../shared/dom.js";
import { dollars } from "../shared/figures.js";
import { hasEnded } from "../shared/index.js";
import { conditionName, listed, modelLink, rateName } from "../shared/labels.js";
import { dueNow, headlineText } from "../shared/price-text.js";

/** @import { Child, Entry, Json, Offer } from "../shared/types.js" */

/** @param {Json} one A rate that another source contests. */
export function contestedText({ rate, when, old: ours, new: theirs, source }) {
  const name = `${rateName(rate)}${when ? ` (${conditionName(when)})` : ""}`;
  return `for ${name} use ${dollars(ours)}, where ${source} gives ${dollars(theirs)}`;
}

/** @param {Offer} offer */
function whoSaysSo({ row, confirmedOn }) {
  const due = dueNow(row);
  if (due) return `as ${due.source} announced it from ${due.from}`;
  if (confirmedOn)
    return `as ${row.seller} itself confirmed on ${confirmedOn} (${ageText(confirmedOn)})`;
  const sources = listed([row.source, ...(row.agreed_by ?? [])]);
  if (row.status === "held") return `the last accepted price, from ${sources}`;
  if (row.status === "retired") return `the last price that ${sources} gave before dropping it`;
  const agreed = row.seller_agreed?.on;
  return agreed
    ? `according to ${sources}; ${row.seller} itself last gave it on ${agreed} (${ageText(agreed)})`
    : `according to ${sources}${row.agreed_by?.length ? "" : " alone"}, with no confirmation from ${row.seller}`;
}

/** @param {Offer} offer */
function whatIsDoubted({ status, contested }) {
  const lead = { held: "A change is held", disputed: "Sources differ" }[status];
  const [named, more] = [contested.slice(0, 2).map(contestedText), contested.length > 2];
  return (
    lead && contested.length > 0 && ` ${lead}: ${named.join("; ")}${more ? "; and see below" : ""}.`
  );
}

/** @param {Offer} offer @param {Entry | undefined} next @returns {Child[]} */
function whatIsComing(offer, next) {
  const { media, shutdownOn: day, labShutdownOn: labDay, successor, routedTo } = offer;
  const due = offer.row.scheduled?.find((/** @type {Json} */ one) => one.from > today());
  const tense = (/** @type {string} */ day) => (lifeOf(day) === "ended" ? "was" : "will be");
  const [named, lead] = routedTo ? [routedTo, "Calls go to "] : [successor, "Its successor is "];
  const link = next && [modelLink(next.id), `, at ${headlineText(next)}.`];
  return [
    due && ` From ${due.from}, ${due.source} announces ${headlineText({ ...due, media })}.`,
    day && ` It ${tense(day)} shut down on ${day} (${ageText(day)}).`,
    labDay && ` At its lab, it ${tense(labDay)} shut down on ${labDay}.`,
    named && next?.id !== named && ` ${lead}${named}, which is not on sale.`,
    link && [next.id === named ? ` ${lead}` : " The next is ", link],
  ];
}

/** @param {Offer} offer @param {Entry | undefined} next A successor that is still sold.
 * @param {Offer | undefined} last The offer on its last day, if its calls are now routed. */
export function answer(offer, next, last) {
  const { status, region, tier } = offer;
  const [price, lastPrice] = [headlineText(offer), headlineText(last ?? offer)];
  let lead = ["held", "disputed"].includes(status) ? "Use" : "It costs";
  if (hasEnded(offer)) lead = "It cost";
  if (lastPrice !== price) lead = `Until it ended, it cost ${lastPrice}. Calls are now billed`;
  const where = [region && ` in region ${region}`, tier && ` on the ${tier} tier`];
  const opening = [`${lead} `, el("strong", {}, price), where, `, ${whoSaysSo(offer)}.`];
  return el("p.answer", {}, opening, whatIsDoubted(offer), whatIsComing(offer, next));
}
