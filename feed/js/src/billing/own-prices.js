/** A user's own price, in the shape of a row. */
import { InvalidPrice } from "../errors.js";
import { checkVariant, isKnownVariant } from "../feed/checks.js";
import { decimalOf } from "../money.js";
import { lookUp, shown } from "../plain.js";
import { RATES } from "../rates.js";

/** @import { Json, Row } from "../types.js" */

/** @param {string} model @param {Json} price @param {Row} [listed] The feed's row: its seller's rules still hold.
 * @returns {Row} */
export function ownRow(model, { variants = [], ...rates }, listed) {
  const byUnit = !("input" in rates);
  if (!Object.keys(rates).length && !variants.length)
    throw new InvalidPrice("give `input`, or a rate such as per_image");
  return {
    seller: listed?.seller ?? "",
    model: listed?.model ?? model,
    kind: listed?.kind,
    rates: amounts(rates, byUnit),
    variants: variants.map((/** @type {Json} */ given) => {
      try {
        const variant = { ...given, rates: amounts(given.rates, byUnit) };
        checkVariant(variant);
        if (isKnownVariant(variant, byUnit)) return variant;
      } catch (error) {
        throw new InvalidPrice(`a variant is wrong: ${/** @type {Error} */ (error).message}`);
      }
      throw new InvalidPrice(
        "a variant needs a condition, and only tier, region, above_tokens, windows or options",
      );
    }),
    source: "register_model_price",
    status: "registered",
  };
}

/** @param {Json} rates @param {boolean} byUnit */
function amounts(rates, byUnit) {
  const entries = Object.entries(rates).map(([name, given]) => {
    const [type, amount] = [lookUp(RATES, name), decimalOf(given)];
    if (!type)
      throw new InvalidPrice(
        `unknown rate ${shown(name)}: choose from ${Object.keys(RATES).join(", ")}`,
      );
    if ((type.group === "unit") !== byUnit)
      throw new InvalidPrice(
        "give either `input` with other token rates, or only rates such as per_image",
      );
    if (!amount || amount.lt(0) || Math.abs(amount.e) > 20)
      throw new InvalidPrice(`the ${name} rate must be a number of 0 or more, not ${shown(given)}`);
    return [name, amount.toFixed()];
  });
  return Object.fromEntries(entries);
}
