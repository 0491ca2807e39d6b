// Amounts as text. They stay decimal all the way: only a chart turns one into a float.

import Big from "../../vendor/big.js/big.js";
import { el } from "./dom.js";

const PLACES = 6;

export const count = new Intl.NumberFormat("en-US").format;
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Spell an amount in full, with at least the cents. */
export function dollars(amount) {
  const [whole, fraction = ""] = Big(amount).toFixed().split(".");
  return `$${count(BigInt(whole))}.${fraction.padEnd(2, "0")}`;
}

/** Spell an amount for a crowded table. Rounding is marked, and never reaches zero. */
export function briefDollars(amount) {
  const exact = Big(amount);
  const rounded = exact.round(Math.max(PLACES, 1 - exact.e));
  return `${rounded.eq(exact) ? "" : "≈"}${dollars(rounded)}`;
}

export function missing(words = "not listed") {
  const dash = el("span", { "aria-hidden": "true" }, "—");
  return el("span.missing", { title: words }, dash, el("span.unseen", {}, words));
}

/** Show an amount, or a dash for an unknown one. `value` holds it exactly. */
export function figure(amount, spell = briefDollars) {
  if (amount === undefined || amount === null) return missing();
  const text = spell(amount);
  const title = text.startsWith("≈") && dollars(amount);
  return el("data", { value: Big(amount).toFixed(), title }, text);
}

/** Show how far `amount` lies from `reference`, or nothing where no ratio exists. */
export function difference(amount, reference) {
  if (!amount || !reference) return null;
  const gap = Big(amount).minus(reference);
  if (gap.eq(0)) return el("span.toned", {}, "same");
  if (Big(reference).eq(0)) return el("span.toned.bad", {}, "from $0");
  const percent = gap.abs().div(reference).times(100);
  const free = Big(amount).eq(0);
  let size = percent.toFixed(1);
  if (size === "0.0") size = "<0.1";
  if (size === "100.0" && gap.lt(0) && !free) size = ">99.9";
  return el(`span.toned.${gap.gt(0) ? "bad" : "good"}`, {}, `${gap.gt(0) ? "+" : "−"}${size}%`);
}
