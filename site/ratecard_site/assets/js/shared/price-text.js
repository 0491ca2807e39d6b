// Which rates count today, and how they read in a sentence.
import { today } from "./age.js";
import { briefDollars, dollars } from "./figures.js";
import { conditionName, isUnitRate, listed, rangeText, rateName } from "./labels.js";

/** @import { Json } from "./types.js" */

/** Give the announced price whose day has come. @param {Json} priced @returns {Json | undefined} */
export const dueNow = ({ scheduled }) =>
  scheduled?.findLast((/** @type {Json} */ one) => one.from <= today());

/** @param {Json} priced @returns {Record<string, string>} */
export const ratesNow = (priced) => (dueNow(priced) ?? priced).rates ?? {};

/** Name the rate that bills most of a side: that of its audio, image or video, or else the side's own.
 * @param {Json} priced @param {string} side @returns {string} */
export const billedBy = ({ media }, side) =>
  media?.find((/** @type {string} */ name) => name.startsWith(side)) ?? side;

/** @param {string[]} range A rate's name, and its lowest and highest amount. */
export const unitText = ([name, low, high]) => `${rangeText(low, high)} ${rateName(name)}`;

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

/** @param {Json} priced @returns {[string, string, string][]} */
export function unitsNow(priced) {
  const due = unitRanges(dueNow(priced) ?? {});
  return due.length ? due : (priced.units ?? unitRanges(priced));
}

/** Give what most people came for: the rates that the model is billed by. @param {Json} priced */
export function headlineText(priced) {
  const [{ media = [] }, units] = [priced, unitsNow(priced)];
  const rates = ratesNow(priced);
  const tokens = [...media, "input", "output"]
    .filter((name) => rates.input && name in rates)
    .map(
      (name) =>
        `${dollars(rates[name])} for ${billedBy(priced, name) === name ? "" : "text "}${rateName(name)}`,
    );
  const parts = [
    tokens.length ? `${listed(tokens)}, per million tokens` : "",
    listed(units.map(unitText)),
  ];
  return parts.filter(Boolean).join(", or ") || priceLines(priced)[0];
}

/** Give the billed rates in a few words, for a table. @param {Json} entry */
export function briefPrice(entry) {
  const rates = ratesNow(entry);
  const names = ["input", "output"]
    .map((side) => billedBy(entry, side))
    .filter((name) => name in rates);
  const tokens = names.map((name) => `${briefDollars(rates[name])} ${rateName(name)}`);
  return [...tokens, ...unitsNow(entry).slice(0, 1).map(unitText)].join(" · ");
}
