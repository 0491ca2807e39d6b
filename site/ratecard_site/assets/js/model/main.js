import { byId, el, section } from "../shared/dom.js";
import { feedUrl, redraw } from "../shared/feed.js";
import { findOffer } from "../shared/offers.js";
import { command, pinCommand, snippet } from "../shared/snippets.js";
import { restoreScroll } from "../shared/url-state.js";
import { evidence } from "./evidence.js";
import { facts } from "./facts.js";
import { history } from "./history.js";
import { notFound } from "./not-found.js";
import { notices } from "./notices.js";
import { otherSellers } from "./other-sellers.js";
import { rates } from "./rates.js";
import { summary } from "./summary.js";

/** @param {string} id */
function commands(id) {
  const explain = command("ratecard", "explain", id, "--feed", feedUrl);
  return section(
    "From a terminal",
    null,
    el("dl.snippets", {}, snippet("Pin", pinCommand(id)), snippet("Explain", explain)),
  );
}

async function page() {
  const name = new URLSearchParams(location.search).get("id") ?? "";
  const { offer, others, hold } = await findOffer(name);
  document.title = `${offer?.id ?? (name || "No model")} · Ratecard`;
  if (!offer) return notFound(name, hold);
  const { id, row, byUnit } = offer;
  return [
    summary(offer),
    notices(row),
    rates(row),
    evidence(row),
    history(id, offer),
    byUnit && [
      rates(byUnit.row),
      notices(byUnit.row),
      evidence(byUnit.row, "Evidence of the unit price"),
      history(id, byUnit, "History of the unit price"),
    ],
    facts(offer.facts),
    otherSellers(offer, others),
    commands(id),
  ];
}

await redraw(byId("model"), page, (nodes) => nodes);
restoreScroll();
