// Whole rows with their history, and the client's price for them. `shards.py` decides which file holds a model.
import { PriceTable } from "ratecard";
import { today } from "./age.js";
import { header, load } from "./feed.js";
import { groupOf } from "./groups.js";
import { loadSearch } from "./index.js";

/** @import { Offer, Priced } from "./types.js" */

/** Give every seller's offer of the model in an id. @param {string} id */
export async function offersOf(id) {
  const group = groupOf(id);
  const sum = [...group].reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
  /** @type {Offer[]} */
  const offers = await load(`site-data/models/${sum % header.shards}.json`);
  return offers.filter((offer) => groupOf(offer.id) === group);
}

/** Give the offer that the client would price `name` by, with the region and tier that it names.
 * @param {string} name @returns {Promise<Offer | undefined>} */
export async function findOffer(name) {
  const offerWith = async (/** @type {string} */ id) =>
    (await offersOf(id)).find((offer) => offer.id === id);
  const own = await offerWith(name);
  if (own) return own;
  const { entry, region, tier } = (await loadSearch()).named(name) ?? {};
  const offer = entry && (await offerWith(entry.id));
  return offer && { ...offer, askedAs: name.trim(), region, tier };
}

/** A shard leaves the last period's price out, since it is the row's. @param {Priced} priced */
export const periodsOf = ({ row: { rates, variants }, periods }) =>
  periods.map((one) => (one === periods.at(-1) ? { ...one, rates, variants } : one));

/** Give the client a feed of this one offer. @param {Offer} offer */
export async function tableOf(offer) {
  const { id, askedAs = id, row, facts, ruleSets } = offer;
  const rules = await load("site-data/rules.json");
  const table = await PriceTable.load({
    ...{ schema: "ratecard/1", date: header.date, currency: "USD", unit: "per million tokens" },
    sources: {},
    models: { [id]: row },
    history: { [id]: periodsOf(offer) },
    facts: { [id]: facts },
    ...(rules && { billing_rules: { ...rules, models: { [id]: ruleSets } } }),
  });
  if (askedAs !== id) table.registerAlias(askedAs, id);
  return table;
}

/** Give a token offer as the client bills it on a day, in its region and tier, or throw UnknownRate.
 * @param {Offer} offer @returns {Promise<Offer>} */
export async function quoted(offer, at = today()) {
  const { id, askedAs = id, region, tier } = offer;
  const base = region || tier ? ["this is the base price; any for a region or tier is below"] : [];
  if (!offer.rates.input) return { ...offer, region: "", tier: "", notes: base };
  const quote = (await tableOf(offer)).quote(askedAs, { at, region, tier });
  const names = Object.keys(offer.rates).filter((name) => quote.get(name));
  const rates = Object.fromEntries(names.map((name) => [name, quote.rate(name).toFixed()]));
  const notes = quote
    .assumptionsFor(names)
    .flatMap(({ code, text }) => (code === "no_history" ? [] : text));
  return { ...offer, rates, notes, scheduled: undefined };
}
