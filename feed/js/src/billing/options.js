/** Narrowing a unit price to the options of one call. */
import { InvalidUsage } from "../errors.js";
import { isObject, lookUp, shown } from "../plain.js";
import { keyOf, put } from "./price.js";

/** @import { Condition, Decimal } from "../types.js" */
/** @import { Price } from "./price.js" */
/** @typedef {Record<string, string>} Options */
/** @typedef {{ options: Options, amount: Decimal }} Choice */

/** Extras that a call has only if it asks for them. @type {Options} */
const DEFAULTS = { annotated: "false", voice_control: "false" };
const RESOLUTIONS = { "1440p": "2k", "2160p": "4k" };

/** @param {unknown} given @returns {Options} */
export function readOptions(given) {
  if (!isObject(given))
    throw new InvalidUsage(
      `the options must be an object such as { size: "1024x1024" }, not ${shown(given)}`,
    );
  const spelled = (/** @type {unknown} */ value) =>
    String(value)
      .trim()
      .toLowerCase()
      .replace(/(\d)[- ]*[x×*][- ]*(?=\d)/g, "$1x");
  return Object.fromEntries(
    Object.entries(given)
      .filter(([, value]) => value != null)
      .map(([name, value]) => [name.trim().toLowerCase(), spelled(value)]),
  );
}

/** Give the price without options, and why each rate that they do not settle is missing.
 * @param {string} id @param {Price} price @param {Options} options @returns {[Price, Map<string, string>]} */
export function narrowed(id, price, options) {
  const given = { ...DEFAULTS, ...options };
  // A video's resolution is named by its shorter side.
  const sides = /^(\d{1,5})x(\d{1,5})$/.exec(given.size ?? "");
  const resolution = given.resolution ?? (sides && `${Math.min(+sides[1], +sides[2])}p`);
  if (resolution) given.resolution = lookUp(RESOLUTIONS, resolution) ?? resolution;

  /** @type {Map<string, { when: Condition, name: string, choices: Choice[] }>} */
  const groups = new Map();
  for (const {
    when: { options = {}, ...when },
    rates,
  } of price.values()) {
    for (const [name, amount] of Object.entries(rates)) {
      const key = keyOf(when) + name;
      groups.set(key, {
        when,
        name,
        choices: [...(groups.get(key)?.choices ?? []), { options, amount }],
      });
    }
  }
  const [result, unsettled] = [put(new Map(), {}, {}), new Map()];
  for (const { when, name, choices } of groups.values()) {
    const found = fitting(choices, given);
    if (new Set(found.map(({ amount }) => `${amount}`)).size === 1) {
      put(result, when, { [name]: found[0].amount });
    } else if (keyOf(when) === keyOf({})) {
      const listed = choices.map(
        ({ options, amount }) =>
          `${Object.entries(options)
            .map((pair) => pair.join("="))
            .join(", ")} (${amount})`,
      );
      const problem = found.length ? "depends on options" : "is not listed for these options";
      unsettled.set(
        name,
        `the ${name} rate of ${id} ${problem}. Pass options, one of: ${listed.join("; ")}`,
      );
    }
  }
  return [result, unsettled];
}

/** Keep the choices that the call may be. Naming a given option beats omitting it.
 * @param {Choice[]} choices @param {Options} given */
function fitting(choices, given) {
  for (const name of Object.keys(given).sort()) {
    const valueIn = (/** @type {Choice} */ one) => lookUp(one.options, name);
    if (!choices.some(valueIn)) continue;
    const named = choices.filter((one) => matches(valueIn(one) ?? "", given[name]));
    // A default only rules out the extra; most rows do not name its absence.
    const isDefault = DEFAULTS[name] === given[name];
    choices = named.length
      ? named
      : choices.filter((one) => valueIn(one) === "other" || (isDefault && !valueIn(one)));
  }
  return choices;
}

/** @param {string} listed @param {string} value */
function matches(listed, value) {
  const bounds = /^(\d+)-(\d+)$/.exec(listed);
  return bounds && /^\d+$/.test(value)
    ? +bounds[1] <= +value && +value <= +bounds[2]
    : listed === value;
}
