// What to know before trusting a row's price.

import { el, outsideLink } from "../shared/dom.js";
import { priceLines, ratesText } from "./price-text.js";

const notice = (tone, lead, ...words) =>
  el("p.notice", { class: tone }, el("strong", {}, lead), " ", words);

function held({ since, source, gate, reason, releases }) {
  const end = releases ? `until ${releases} or a review` : "until it is reviewed";
  const words = `The ${gate} gate stopped a change from ${source}: ${reason}.`;
  return notice("warn", `Held since ${since}.`, `${words} The old price stands ${end}.`);
}

function disputed({ dissent = [] }) {
  const claims = dissent
    .filter(({ outdated, settled }) => !outdated && !settled)
    .map((entry) => `${entry.source} says ${priceLines(entry)[0]}.`);
  return notice("bad", "Disputed.", claims.join(" "), " The evidence is below.");
}

function scheduled({ from, source, rates = {} }) {
  const words = `${source} announces ${ratesText(rates)}. It counts once it is seen in force.`;
  return notice(null, `Scheduled from ${from}.`, words);
}

export function notices(row) {
  const { correction, retired_on: retiredOn, base_region: region } = row;
  return [
    row.held && held(row.held),
    row.status === "disputed" && disputed(row),
    retiredOn &&
      notice("warn", `Retired on ${retiredOn}.`, "No source lists it now. This is its last price."),
    correction && notice(null, "Corrected.", correction.reason, " (", evidenceOf(correction), ")"),
    region && notice(null, "No global price is known.", `The base rates are those of: ${region}.`),
    row.scheduled?.map(scheduled),
  ];
}

const evidenceOf = ({ evidence }) => outsideLink(evidence, evidence);
