/** Reading the values of a usage. */
import { InvalidUsage } from "../errors.js";
import { Decimal, decimalOf } from "../money.js";
import { isObject, described } from "../plain.js";

/** @import { Json } from "../types.js" */

export const MAX_COUNT = 1e15;

/** @param {unknown} value @returns {value is Json} */
export const isGroup = (value) => isObject(value) && !(value instanceof Decimal);

/** Zero, and anything empty, says nothing. @param {unknown} value */
export const isFilled = (value) =>
  isGroup(value) || Array.isArray(value) ? Object.keys(value).length > 0 : !!value;

/** @param {Json} fields @param {string} name @returns {Json} */
export const part = (fields, name) => (isGroup(fields[name]) ? fields[name] : {});

/** @param {Json} fields @param {string} name @returns {Json[]} */
export const entries = (fields, name) =>
  Array.isArray(fields[name]) ? fields[name].filter(isGroup) : [];

/** @param {Json} fields @returns {boolean} */
export const hasValue = (fields) =>
  Object.values(fields).some((value) => (isGroup(value) ? hasValue(value) : isFilled(value)));

/** Give every value by its dotted path. Lists stay whole, unless they count by kind.
 * @param {Json} fields @param {string} [prefix] @param {Map<string, any>} [leaves] */
export function flatten(fields, prefix = "", leaves = new Map()) {
  if (prefix.length > 300)
    throw new InvalidUsage("the usage has an unexpected form: it is nested too deeply");
  for (const name of Object.keys(fields)) {
    const [value, path] = [fields[name] ?? null, prefix + name];
    if (typeof value !== "object" || !value) leaves.set(path, value);
    else if (isGroup(value) && isFilled(value)) flatten(value, `${path}.`, leaves);
    else if (!(Array.isArray(value) && spread(value, path, leaves))) leaves.set(path, value);
  }
  return leaves;
}

/** Spread a list of counts by kind, so that each has a path such as `details.audio.tokens`.
 * @param {unknown[]} rows @param {string} path @param {Map<string, any>} leaves */
function spread(rows, path, leaves) {
  if (!rows.length || !rows.every(isGroup)) return false;
  const label = ["modality", "ttl", ...("count" in rows[0] ? ["type"] : [])].find((name) =>
    rows.some((row) => name in row),
  );
  for (const { [label ?? ""]: kind, ...row } of label ? rows : []) {
    for (const [name, value] of flatten(
      row,
      `${path}.${String(kind || "modality_unspecified").toLowerCase()}.`,
    )) {
      leaves.set(
        name,
        leaves.get(name)
          ? wholeNumber(leaves.get(name), name) + wholeNumber(value || 0, name)
          : value,
      );
    }
  }
  return !!label;
}

/** Accept 12, 12n and "12". In text, 1.000 may be a thousand. @param {unknown} value @param {string} name */
export function wholeNumber(value, name) {
  const isNumeric =
    typeof value === "string"
      ? /^\s*\+?\d+(\.00?)?\s*$/.test(value)
      : typeof value === "number" || typeof value === "bigint" || value instanceof Decimal;
  const number = isNumeric ? Number(value) : NaN;
  if (Number.isInteger(number) && number >= 0 && number < MAX_COUNT) return number;
  throw new InvalidUsage(`${name} must be a whole number from 0 to 10^15, not ${described(value)}`);
}

/** @param {unknown} value @param {string} name */
export function exactNumber(value, name) {
  const number = Array.isArray(value) ? null : decimalOf(value);
  if (number?.gte(0) && number.lt(MAX_COUNT) && number.e > -30) return number;
  throw new InvalidUsage(`${name} must be a number from 0 to 10^15, not ${described(value)}`);
}
