// What to know before trusting a row's price.
import { today } from "../shared/age.js";
import { el, folded, outsideLink } from "../shared/dom.js";
import { capitalized, rateName } from "../shared/labels.js";
import { priceLines } from "../shared/price-text.js";
import { contestedText } from "./answer.js";

/** @import { Child, Json, Offer, Priced } from "../shared/types.js" */

/** @param {string | null} tone @param {string} lead @param {Child[]} words */
const notice = (tone, lead, ...words) =>
  el("div.notice", { class: tone }, el("strong", {}, lead), " ", words);

/** @param {Json} hold @param {Child} rates */
function held({ since, source, reason, releases }, rates) {
  const when = releases > today() ? `, on ${releases} or later,` : "";
  const end = `${releases ? `${source} repeats the change${when} or ` : ""}someone reviews it`;
  const words = `A change from ${source}: ${reason}. The old price applies until ${end}.`;
  return notice("warn", `Held since ${since}.`, words, rates);
}

/** What the opening figures leave unsaid. @param {Offer} offer */
export function caveats({ kind, rates, media = [], units, notes = [] }) {
  const unit = { image: "an image", audio: "a minute of audio", video: "a second of video" };
  const billed = Object.entries(unit).filter(
    ([name]) => kind === name || media.some((one) => one.endsWith(name)),
  );
  return [
    notes.map((text) =>
      notice(null, "Assumed.", `${capitalized(text.replace(/\w+_\w+/g, rateName))}.`),
    ),
    "input" in rates &&
      !units &&
      billed.length > 0 &&
      notice(
        null,
        "Billed by the token.",
        `No source says how many tokens ${billed.map(([, one]) => one).join(" or ")} takes. Each response’s usage gives the count.`,
        !media.length &&
          ` No source gives a separate rate for ${kind}, which may cost more than these.`,
      ),
  ];
}

/** @param {Json} due */
const scheduled = (due) =>
  notice(
    null,
    `${due.from > today() ? "Scheduled from" : "In force since"} ${due.from}.`,
    `${due.source} announces ${priceLines(due)[0]}. Calls are billed so from that day.`,
  );

/** @param {Priced} priced @returns {Child[]} */
export function notices({ row, contested }) {
  const lines = contested.map((one) => el("div", {}, `${capitalized(contestedText(one))}.`));
  const { correction, retired_on: retiredOn, base_region: region } = row;
  return [
    row.held && held(row.held, folded(lines, 3)),
    row.status === "disputed" &&
      notice("bad", "Disputed.", "A current source gives other rates.", folded(lines, 3)),
    retiredOn &&
      notice("warn", `Retired on ${retiredOn}.`, "No source lists it now. This is its last price."),
    correction &&
      notice(
        null,
        "Corrected.",
        correction.reason,
        " (",
        outsideLink(correction.evidence, correction.evidence),
        ")",
      ),
    region && notice(null, "No global price is known.", `The base rates are those of: ${region}.`),
    row.scheduled?.map(scheduled),
  ];
}
