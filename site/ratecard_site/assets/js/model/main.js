import { byId, el, fill, section } from "../shared/dom.js";
import { findOffer } from "../shared/offers.js";
import { command, pinCommand, snippet } from "../shared/snippets.js";
import { feedUrl } from "../shared/feed.js";
import { evidence } from "./evidence.js";
import { history } from "./history.js";
import { notFound } from "./not-found.js";
import { notices } from "./notices.js";
import { otherSellers } from "./other-sellers.js";
import { rates } from "./rates.js";
import { summary } from "./summary.js";

function commands(id) {
  const explain = command("ratecard", "explain", id, "--feed", feedUrl);
  const snippets = [snippet("Pin", pinCommand(id)), snippet("Explain", explain)];
  return section("From a terminal", null, el("dl.snippets", {}, snippets));
}

const id = new URLSearchParams(location.search).get("id") ?? "";
const { offer, others, hold } = await findOffer(id);
document.title = `${id || "No model"} · Ratecard`;
fill(
  byId("model"),
  offer
    ? [
        summary(offer),
        notices(offer.row),
        rates(offer.row),
        evidence(offer),
        history(offer),
        otherSellers(offer, others),
        commands(id),
      ]
    : await notFound(id, hold),
);
