/** Small helpers for plain data. */

/** @param {unknown} value @returns {value is import("./types.js").Json} */
export const isObject = (value) => typeof value === "object" && !!value && !Array.isArray(value);

/** Look a name up that may be anything, such as `constructor`.
 * @template T @param {Record<string, T> | undefined} table @param {string} name */
export const lookUp = (table, name) =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

/** @param {string} pattern */
export const whole = (pattern) => new RegExp(`^(?:${pattern})$`);

/** @param {string} code @param {string} text @returns {import("./types.js").Note} */
export const note = (code, text) => ({ code, text });

/** @param {import("./types.js").Note[]} notes */
export const distinct = (notes) => [...new Map(notes.map((one) => [one.text, one])).values()];

/** Quote a caller's value in a message. @param {unknown} value */
export const shown = (value) =>
  isObject(value) ? "an object" : `'${String(value).slice(0, 100)}'`;

/** Name a value from a usage. Only figures are quoted, since anything else may be a prompt.
 * @param {unknown} value */
export function described(value) {
  if (typeof value === "string")
    return /^[\d\s.,eE+%$-]{0,40}$/.test(value) ? shown(value) : "text";
  return Array.isArray(value) ? "a list" : shown(value);
}

/** Remember within a bound. @template K, V @param {Map<K, V>} cache @param {K} key @param {V} value */
export function remember(cache, key, value) {
  if (cache.size >= 20_000) cache.clear();
  cache.set(key, value);
  return value;
}
