// A name with no price: say why, and offer the sellers or the rows that it may have meant.
import { readId } from "ratecard";
import { el, section } from "../shared/dom.js";
import { counted } from "../shared/figures.js";
import { loadSearch } from "../shared/index.js";
import { modelLink } from "../shared/labels.js";
import { offersOf } from "../shared/offers.js";
import { unlessUnknown } from "../shared/search.js";
import { otherSellers } from "./other-sellers.js";

/** @param {string} name */
export async function notFound(name) {
  const search = await loadSearch();
  const { id = name, model = name, seller } = unlessUnknown(() => readId(name)) ?? {};
  const [, hold] =
    Object.entries(search.withheld).find(([its]) => its === name || its === id) ?? [];
  const offers = await offersOf(model);
  const near = name.trim() && !offers.length ? search.find(name).entries.slice(0, 10) : [];
  const isOpen = offers.length > 0 && !hold && !seller;
  const why = hold
    ? `It is withheld since ${hold.since}: ${hold.reason}.`
    : isOpen
      ? `Its price depends on the seller. The feed has ${counted(offers.length, "offer")}.`
      : "The feed has no row with this id.";
  return [
    el("h1", {}, isOpen ? name : name ? `No price for ${name}` : "No model was named"),
    el("p.lede", {}, name && `${why} `, el("a", { href: "./" }, "Search all prices"), "."),
    otherSellers(offers),
    near.length > 0 &&
      section(
        "Did you mean",
        null,
        el(
          "ul",
          {},
          near.map(({ id }) => el("li", {}, modelLink(id))),
        ),
      ),
  ];
}
