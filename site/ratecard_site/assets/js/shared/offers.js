// Whole rows with their history. `shards.py` decides which file holds a model.
import { header, load } from "./feed.js";
import { groupOf } from "./groups.js";
import { loadSearch } from "./index.js";

/** @import { Json, Offer } from "./types.js" */

/** Give the offer that an id or alias names, the other offers of its model, and the hold if it is withheld.
 * @param {string} name */
export async function findOffer(name) {
  const found = await inItsShard(name);
  const id = !found.offer && !found.hold && name.trim() && (await loadSearch()).resolve(name);
  return id ? inItsShard(id) : found;
}

/** @param {string} id */
async function inItsShard(id) {
  const group = groupOf(id);
  const sum = [...group].reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
  /** @type {{ offers: Offer[], withheld: Json[] }} */
  const { offers, withheld } = await load(`site-data/models/${sum % header.shards}.json`);
  return {
    offer: offers.find((offer) => offer.id === id),
    others: offers.filter((offer) => offer.id !== id && groupOf(offer.id) === group),
    hold: withheld.find((hold) => hold.id === id),
  };
}
