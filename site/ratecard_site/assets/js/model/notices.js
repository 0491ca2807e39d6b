// What to know before trusting a row's price.
import { el, folded, outsideLink } from "../shared/dom.js";
import { header } from "../shared/feed.js";
import { priceLines } from "../shared/price-text.js";
import { openDissent } from "./answer.js";

/** @import { Child, Json, Row } from "../shared/types.js" */

/** @param {string | null} tone @param {string} lead @param {Child[]} words */
const notice = (tone, lead, ...words) =>
  el("div.notice", { class: tone }, el("strong", {}, lead), " ", words);

/** @param {string} name @param {Json} priced */
const whole = (name, priced) =>
  el(
    "div",
    {},
    el("dt", {}, name),
    el(
      "dd",
      {},
      folded(
        priceLines(priced).map((line) => el("div", {}, line)),
        2,
      ),
    ),
  );

/** @param {Row} row */
function held(row) {
  const { since, source, reason, releases, proposed } = row.held;
  const end = releases ? `until ${releases} or a review` : "until it is reviewed";
  const prices =
    proposed && el("dl.pair", {}, whole("Stands", row), whole(`${source} proposes`, proposed));
  return notice(
    "warn",
    `Held since ${since}.`,
    `A change from ${source}: ${reason}. The old price stands ${end}.`,
    prices,
  );
}

/** @param {Row} row */
function disputed(row) {
  const claims = openDissent(row).map((entry) => `${entry.source} says ${priceLines(entry)[0]}.`);
  const why =
    row.rule in header.rules &&
    ` Use the price above, which is published because ${header.rules[row.rule]}.`;
  return notice("bad", "Disputed.", claims.join(" "), why);
}

/** @param {Json} due */
const scheduled = (due) =>
  notice(
    null,
    `Scheduled from ${due.from}.`,
    `${due.source} announces ${priceLines(due)[0]}. It counts once it is seen in force.`,
  );

/** @param {Row} row @returns {Child[]} */
export function notices(row) {
  const { correction, retired_on: retiredOn, base_region: region, page_only: pageOnly } = row;
  return [
    row.held && held(row),
    row.status === "disputed" && disputed(row),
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
    pageOnly &&
      notice(
        null,
        "Not yet reviewed.",
        `Only ${pageOnly.source} gives:`,
        folded(
          priceLines(pageOnly).map((line) => el("div", {}, line)),
          2,
        ),
      ),
    row.scheduled?.map(scheduled),
  ];
}
