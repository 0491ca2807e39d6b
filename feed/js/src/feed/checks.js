/** What a document must hold before anything is priced with it. */
import { FeedError } from "../errors.js";
import { isObject, shown } from "../plain.js";

/** @import { Json } from "../types.js" */

const AMOUNT = /^\d{1,20}(\.\d{1,40})?$/;
const CONDITIONS = ["tier", "region", "above_tokens", "windows"];

/** @param {any} document @param {string} origin */
export function checkHeader(document, origin) {
  const schema = String(document?.schema);
  if (schema !== "ratecard/1" && schema !== "ratecard-flat/1") {
    const later = `has the format ${schema}, and this release reads ratecard/1: upgrade ratecard`;
    throw new FeedError(
      `${origin} ${schema.startsWith("ratecard/") ? later : "is not a Ratecard feed"}`,
    );
  }
  if (document.currency !== "USD" || document.unit !== "per million tokens") {
    throw new FeedError(`${origin} is not in USD per million tokens`);
  }
  if (!/^\d{4}-\d\d-\d\d$/.test(document.date) || !isObject(document.sources)) {
    throw new FeedError(`${origin} is broken: it lacks its date or its sources`);
  }
}

/**
 * Check each entry of a table, and leave out those for which `read` gives nothing.
 * @param {unknown} table @param {string} origin @param {(entry: any) => unknown} read
 * @returns {Json}
 */
export function checkEach(table, origin, read) {
  if (!isObject(table)) throw new FeedError(`${origin} is broken: it lacks a table of models`);
  const entries = Object.entries(table).map(([id, entry]) => {
    try {
      return [id, read(entry)];
    } catch (error) {
      throw new FeedError(`${origin} is broken at ${id}: ${/** @type {Error} */ (error).message}`);
    }
  });
  return Object.fromEntries(entries.filter(([, entry]) => entry));
}

/** A row that only a later release can price is left out. @param {Json} row @param {boolean} byUnit */
export function readableRow(row, byUnit) {
  const rates = row.rates ?? {};
  if ("unit" in row || "currency" in row || isStructured(rates) || !(byUnit || "input" in rates))
    return null;
  if (
    ![row.seller, row.model, row.source, row.status, ...(row.aliases ?? [])].every(
      (text) => typeof text === "string",
    )
  ) {
    throw new Error("its seller, model, source, status and aliases must be text");
  }
  return readablePrice(row, byUnit);
}

/** So is a variant with a condition that this release would overlook.
 * @param {Json} priced @param {boolean} byUnit */
export function readablePrice(priced, byUnit) {
  checkRates(priced.rates);
  if (!priced.variants) return priced;
  const variants = priced.variants.filter(
    (/** @type {Json} */ one) => isKnownVariant(one, byUnit) && !isStructured(one.rates),
  );
  variants.forEach(checkVariant);
  return { ...priced, variants };
}

/** @param {Json} variant @param {boolean} byUnit */
export function isKnownVariant(variant, byUnit) {
  const names = Object.keys(variant).filter((name) => name !== "rates" && name !== "filled_from");
  return (
    names.every((name) => CONDITIONS.includes(name) || (byUnit && name === "options")) &&
    names.some((name) =>
      typeof variant[name] === "object" ? Object.keys(variant[name] ?? {}).length : variant[name],
    ) &&
    (variant.windows ?? []).every(
      (/** @type {Json} */ window) => Object.keys(window).sort().join() === "days,hours",
    )
  );
}

/** @param {Json} variant */
export function checkVariant({ rates, tier = "", region = "", above_tokens = 0, windows = [] }) {
  checkRates(rates);
  const hours = windows.flatMap((/** @type {Json} */ window) => window.hours);
  if (
    typeof tier !== "string" ||
    typeof region !== "string" ||
    !(Number.isInteger(above_tokens) && above_tokens >= 0) ||
    !hours.every((/** @type {string} */ span) => /^\d\d:\d\d-\d\d:\d\d$/.test(span))
  ) {
    throw new Error("a variant's condition has the wrong form");
  }
}

/** @param {Json} rates */
export function checkRates(rates) {
  for (const [name, amount] of Object.entries(rates)) {
    if (typeof amount !== "string" || !AMOUNT.test(amount)) {
      throw new Error(`the ${name} rate ${shown(amount)} is not a decimal string of 0 or more`);
    }
  }
}

/** @param {Json} rates */
const isStructured = (rates) =>
  Object.values(rates).some((amount) => amount && typeof amount === "object");

/** A pin's hash is of its content, spelled as Python's `json.dumps` does with sorted keys.
 * @param {Json} document @param {string} origin */
export async function verifyChecksum({ sha256, ...content }, origin) {
  if (sha256 === undefined && !("pin" in content)) return;
  const ascii = canonical(content).replace(
    /[^ -~]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  if (sha256 !== (await hashOf(new TextEncoder().encode(ascii)))) {
    throw new FeedError(
      `${origin} was edited: its sha256 does not match. Restore the file or pin it again`,
    );
  }
}

/** @param {BufferSource} bytes */
export async function hashOf(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {unknown} value @returns {string} */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.keys(value)
    .sort()
    .map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
}
