import { DAY_MS } from "../shared/age.js";
import { byId, el, section } from "../shared/dom.js";
import { feedUrl, redraw } from "../shared/feed.js";
import { hasEnded, liveSuccessor } from "../shared/index.js";
import { findOffer, offersOf, quoted } from "../shared/offers.js";
import { command, installCommand, pinCommand, snippet } from "../shared/snippets.js";
import { keepingScroll } from "../shared/url-state.js";
import { answer } from "./answer.js";
import { evidence } from "./evidence.js";
import { facts } from "./facts.js";
import { history } from "./history.js";
import { notFound } from "./not-found.js";
import { caveats, notices } from "./notices.js";
import { otherSellers } from "./other-sellers.js";
import { rates } from "./rates.js";
import { summary } from "./summary.js";

/** @import { Offer } from "../shared/types.js" */

/** @param {string} id */
function commands(id) {
  const [explain, check] = ["explain", "evidence"].map((name) =>
    command("ratecard", name, id, "--feed", feedUrl),
  );
  const lines = [
    snippet("Install", installCommand()),
    snippet("Pin", pinCommand(id)),
    snippet("Explain", explain),
    snippet("Evidence", check),
  ];
  const intro =
    "“ratecard evidence” checks the kept capture’s hash, and reads the price from it again.";
  return section("From a terminal", intro, el("dl.snippets", {}, lines));
}

/** A routed id is billed at another model's price, so its own is that of its last day. @param {Offer} offer */
function lastDayOf(offer) {
  if (!offer.routedTo || !offer.shutdownOn || !hasEnded(offer)) return undefined;
  return quoted(offer, new Date(Date.parse(offer.shutdownOn) - DAY_MS).toISOString().slice(0, 10));
}

async function page() {
  const name = new URLSearchParams(location.search).get("id") ?? "";
  const found = await findOffer(name);
  document.title = `${found?.id ?? (name || "No model")} · Ratecard`;
  if (!found) return notFound(name);
  const [offer, last, next] = await Promise.all([
    quoted(found),
    lastDayOf(found),
    liveSuccessor(found, findOffer),
  ]);
  const { id, row, byUnit } = offer;
  return [
    summary(offer, answer(offer, next, last)),
    caveats(offer),
    notices(offer),
    rates(row),
    await evidence(row),
    history(id, offer),
    byUnit && [
      rates(byUnit.row),
      notices(byUnit),
      await evidence(byUnit.row, "Evidence of the unit price"),
      history(id, byUnit, "History of the unit price"),
    ],
    facts(offer.facts),
    otherSellers(await offersOf(id), id),
    commands(offer.rowId ?? id),
  ];
}

await keepingScroll(() => redraw(byId("model"), page, (nodes) => nodes));
