/** A price: sets of rates, each under the condition that selects it. */
import { Decimal } from "../money.js";

/** @import { Condition, Decimal as Amount, Priced } from "../types.js" */
/** @typedef {Record<string, Amount>} Rates */
/** @typedef {Map<string, { when: Condition, rates: Rates }>} Price By `keyOf` its condition. */

/** @param {Condition} when */
export function keyOf({ region = "", tier = "", above_tokens = 0, windows, options }) {
  return `${region}|${tier}|${above_tokens}|${windows?.length ? JSON.stringify(windows) : ""}|${options ? Object.entries(options).sort() : ""}`;
}

/** @param {Price} price @param {Condition} when */
export const ratesAt = (price, when) => price.get(keyOf(when))?.rates;

/** Lay rates over those that the price has under a condition.
 * @param {Price} price @param {Condition} when @param {Rates} rates */
export const put = (price, when, rates) =>
  price.set(keyOf(when), { when, rates: { ...ratesAt(price, when), ...rates } });

/** @param {Priced} priced */
export function priceOf(priced) {
  /** @type {Price} */
  const price = new Map();
  for (const { rates, ...when } of [{ rates: priced.rates }, ...(priced.variants ?? [])]) {
    put(
      price,
      when,
      Object.fromEntries(
        Object.entries(rates).map(([name, amount]) => [name, new Decimal(amount)]),
      ),
    );
  }
  return price;
}

/** @param {Condition} when */
export function conditionText({ tier, above_tokens, region, windows }) {
  const parts = [
    tier,
    above_tokens && `above ${above_tokens.toLocaleString("en")} tokens`,
    region && `region ${region}`,
    windows?.length && "off-peak",
  ];
  return parts.filter(Boolean).join(", ") || "base";
}
