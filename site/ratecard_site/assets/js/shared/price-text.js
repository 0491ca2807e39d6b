// Rates in a sentence.
import { dollars } from "./figures.js";
import { conditionName, isUnitRate, rangeText, rateName } from "./labels.js";

/** @import { Json } from "./types.js" */

/** @param {Record<string, string>} rates */
export const ratesText = (rates) =>
  Object.entries(rates)
    .map(([name, amount]) =>
      isUnitRate(name)
        ? `${dollars(amount)} ${rateName(name)}`
        : `${rateName(name)} ${dollars(amount)}`,
    )
    .join(" · ");

/** Give one line for the base rates and one for each variant. @param {Json} priced @returns {string[]} */
export function priceLines({ rates = {}, variants = [] }) {
  const lines = variants.map(
    (/** @type {Json} */ one) => `${conditionName(one)}: ${ratesText(one.rates)}`,
  );
  return [ratesText(rates), ...lines].filter(Boolean);
}

/** Give each unit rate's name with its lowest and highest amount over the options.
 * @param {Json} priced @returns {[string, string, string][]} */
export function unitRanges({ rates = {}, variants = [] }) {
  /** @type {Json[]} */
  const all = [{ rates }, ...variants].filter((one) => Object.keys(one.rates).length);
  const standard = all.filter((one) => !one.tier && !one.region);
  /** @type {[string, string][]} */
  const amounts = (standard.length ? standard : all).flatMap((one) => Object.entries(one.rates));
  return [...new Set(amounts.map(([name]) => name))].filter(isUnitRate).map((name) => {
    const sorted = amounts
      .flatMap(([its, amount]) => (its === name ? [amount] : []))
      .sort((a, b) => +a - +b);
    return [name, sorted[0], sorted[sorted.length - 1]];
  });
}

/** Give what most people came for: input and output, or the price of a unit. @param {Json} priced */
export function headlineText(priced) {
  const { input, output } = priced.rates ?? {};
  if (input)
    return `${dollars(input)} for input${output ? ` and ${dollars(output)} for output` : ""}, per million tokens`;
  return (
    unitRanges(priced)
      .map(([name, low, high]) => `${rangeText(low, high)} ${rateName(name)}`)
      .join(" and ") || priceLines(priced)[0]
  );
}
