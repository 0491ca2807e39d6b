// Whole rows with their history. `shards.py` decides which file holds a model.

import { header, load } from "./feed.js";

export const modelName = (id) => id.slice(id.lastIndexOf("/") + 1);

/** Give the row with this id, the other offers of its model, and the hold if it is withheld. */
export async function findOffer(id) {
  const name = modelName(id);
  const sum = [...name].reduce((total, letter) => total + letter.codePointAt(0), 0);
  const { offers, withheld } = await load(`site-data/models/${sum % header.shards}.json`);
  return {
    offer: offers.find((offer) => offer.id === id),
    others: offers.filter((offer) => offer.id !== id && modelName(offer.id) === name),
    hold: withheld.find((hold) => hold.id === id),
  };
}
