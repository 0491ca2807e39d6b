// Rates in a sentence.

import { dollars } from "../shared/figures.js";
import { conditionName, rateName } from "../shared/labels.js";

export const ratesText = (rates) =>
  Object.entries(rates)
    .map(([name, amount]) => `${rateName(name)} ${dollars(amount)}`)
    .join(" · ");

/** Give one line for the base rates and one for each variant. */
export function priceLines({ rates, variants = [] }) {
  const lines = variants.map((variant) => `${conditionName(variant)}: ${ratesText(variant.rates)}`);
  return rates ? [ratesText(rates), ...lines] : lines;
}
