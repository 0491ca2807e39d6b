// Amounts as text. They stay decimal all the way: only a chart turns one into a float.
import { Decimal } from "ratecard/money.js";
import { el } from "./dom.js";

/** @typedef {string | import("./types.js").Decimal} Amount */

const PLACES = 6;

export const count = new Intl.NumberFormat("en-US").format;

export const briefCount = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
}).format;

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Spell an amount in full, with at least the cents. @param {Amount} amount */
export function dollars(amount) {
  const [whole, fraction = ""] = Decimal(amount).abs().toFixed().split(".");
  return `${Decimal(amount).lt(0) ? "−" : ""}$${count(BigInt(whole))}.${fraction.padEnd(2, "0")}`;
}

/** Spell an amount for a crowded table. Rounding is marked, and never reaches zero. @param {Amount} amount */
export function briefDollars(amount) {
  const exact = Decimal(amount);
  const rounded = exact.round(Math.max(PLACES, 1 - exact.e));
  return `${rounded.eq(exact) ? "" : "≈"}${dollars(rounded)}`;
}

export function missing(words = "not listed") {
  const dash = el("span", { "aria-hidden": "true" }, "—");
  return el("span.missing", { title: words }, dash, el("span.unseen", {}, words));
}

/** Show an amount, or a dash for an unknown one. `value` holds it exactly. @param {Amount | null | undefined} amount */
export function figure(amount, spell = briefDollars) {
  if (amount === undefined || amount === null) return missing();
  const text = spell(amount);
  return el(
    "data",
    { value: Decimal(amount).toFixed(), title: text.startsWith("≈") && dollars(amount) },
    text,
  );
}

/** Show how far `amount` lies from `reference`, or nothing where no ratio exists.
 * @param {Amount | undefined} amount @param {Amount | undefined} reference */
export function difference(amount, reference) {
  if (!amount || !reference) return null;
  const gap = Decimal(amount).minus(reference);
  if (gap.eq(0)) return el("span.toned", {}, "same");
  if (Decimal(reference).eq(0)) return el("span.toned.bad", {}, "from $0");
  let size = gap.abs().div(reference).times(100).toFixed(1, Decimal.roundHalfUp);
  if (size === "0.0") size = "<0.1";
  if (size === "100.0" && gap.lt(0) && !Decimal(amount).eq(0)) size = ">99.9";
  return el(`span.toned.${gap.gt(0) ? "bad" : "good"}`, {}, `${gap.gt(0) ? "+" : "−"}${size}%`);
}
