/** From a usage's values to counts: each is billed, known to be free, or refused by name. */
import { InvalidUsage } from "../errors.js";
import { Decimal, decimalOf, isAboveZero } from "../money.js";
import { note, described } from "../plain.js";
import { UNITS } from "../rates.js";
import { ADJUSTMENTS } from "./adjustments.js";
import { addNote, hostedTool, settled, unknownCount } from "./settle.js";
import { NO_COUNT, QUANTITIES, WHOLE_NUMBERS, holdsFields, meaningOf } from "./shapes.js";
import { exactNumber, flatten, isFilled, isGroup, wholeNumber } from "./values.js";

/** @import { Json } from "../types.js" */
/** @import { Shape } from "./shapes.js" */
/** @typedef {[string, string][]} Steps Each a path, and one of its meanings. */

const FRACTIONAL = ["megapixels", "video_seconds", "audio_seconds"];

/** The usage has its input field, with nothing in it. */
export class NullInput extends InvalidUsage {}

/** @param {Json} usage */
export const noCounts = (usage) =>
  new InvalidUsage(
    `no token counts among the fields ${Object.keys(usage).join(", ").slice(0, 200)}: pass a provider's usage or response, input_tokens and output_tokens, or a unit such as images`,
  );

/** Work out once what to do with each value. @param {Shape} shape @param {string[]} paths @returns {Steps} */
export function stepsFor(shape, paths) {
  return paths.flatMap((path) => {
    const meanings =
      meaningOf(shape, path) ??
      (holdsFields(shape, path) ? "group" : NO_COUNT.test(path) ? "free" : "unknown");
    return meanings
      .split(" ")
      .flatMap((meaning) =>
        meaning === "free" ? [] : [/** @type {[string, string]} */ ([path, meaning])],
      );
  });
}

/** @param {Shape} shape @param {Steps} steps @param {Map<string, any>} leaves @param {Json} usage @param {string | null} model */
export function tally(shape, steps, leaves, usage, model) {
  /** @type {Json} */
  const found = {};
  const nulls = [];
  for (const [path, meaning] of steps) {
    const value = leaves.get(path);
    if (value === null) {
      nulls.push(meaning);
    } else if (WHOLE_NUMBERS.has(meaning)) {
      const count = wholeNumber(value, path);
      if (count && found[meaning] && count !== found[meaning])
        throw contradiction(path, count, found[meaning]);
      found[meaning] ||= count;
    } else {
      take(shape, found, path, meaning, value);
    }
  }
  ADJUSTMENTS[shape.name]?.forEach((adjust) => adjust(found, usage, model));
  if (!("input" in found)) {
    if (!found.total && !Object.keys(found).some((name) => QUANTITIES.has(name)))
      throw noCounts(usage);
    const isTotalOnly = found.total && ![...QUANTITIES].some((name) => found[name]);
    if (nulls.includes("input") && !isTotalOnly && !UNITS.some((unit) => unit in found)) {
      throw new NullInput("the input count is null or empty, which is not the same as 0");
    }
  }
  const isNull = nulls.includes("output") && !("output" in found) && !shape.omits_zeros;
  if (isNull && (found.total ?? 0) <= (found.input ?? 0)) {
    addNote(found, note("no_output", "the output count is missing, null or empty, which is not 0"));
  }
  return settled(shape, found);
}

/** @param {string} path @param {unknown} count @param {unknown} other */
const contradiction = (path, count, other) =>
  new InvalidUsage(`${path} is ${count}, but another field gives that count as ${other}`);

/** Read a value that is no count of tokens.
 * @param {Shape} shape @param {Json} found @param {string} path @param {string} meaning @param {unknown} value */
function take(shape, found, path, meaning, value) {
  const [kind, name] = meaning.split(":");
  if (["tier", "speed", "region", "seller", "at"].includes(meaning)) {
    if (typeof value !== "string")
      throw new InvalidUsage(`the usage's ${kind} must be text, not ${described(value)}`);
    found[kind] ||= value;
  } else if (kind === "unknown") {
    refuseCounts(shape, path, value);
  } else if (UNITS.includes(kind)) {
    const number = FRACTIONAL.includes(kind)
      ? exactNumber(value, path)
      : new Decimal(wholeNumber(value, path));
    if (!isAboveZero(found[kind])) found[kind] = number;
    else if (isAboveZero(number) && !number.eq(found[kind]))
      throw contradiction(path, number, found[kind]);
  } else if (kind === "charge") {
    const charge = exactNumber(value, path);
    found.charge ??= charge;
  } else if (kind === "option") {
    found.options = {
      ...found.options,
      [name ?? path.slice(path.lastIndexOf(".") + 1)]: String(value).toLowerCase(),
    };
  } else if (!isFilled(value)) {
    return;
  } else if (kind === "tier") {
    found.tier = name;
  } else if (kind === "repeat") {
    found.repeat = { ...found.repeat, [path]: wholeNumber(value, path) };
  } else if (kind === "tool" && isAboveZero(exactNumber(value, path))) {
    addNote(found, hostedTool(path));
  } else if (kind === "unpriced" && isAboveZero(exactNumber(value, path))) {
    addNote(found, note("unpriced_count", `${path} has no known price, and is left out`));
  } else if (kind === "group") {
    throw new InvalidUsage(`the usage has an unexpected form: ${path} is ${described(value)}`);
  }
}

/** A number under a name that the shape does not have may be billable.
 * @param {Shape} shape @param {string} path @param {unknown} value */
function refuseCounts(shape, path, value) {
  const parent = path.slice(0, Math.max(path.lastIndexOf("."), 0));
  if (WHOLE_NUMBERS.has(shape.fields[parent])) wholeNumber({}, parent);
  if (Array.isArray(value)) {
    for (const item of value) {
      for (const [name, leaf] of isGroup(item) ? flatten(item, `${path}.`) : [[path, item]]) {
        if (!NO_COUNT.test(name)) refuseCounts(shape, name, leaf);
      }
    }
  } else if (
    isAboveZero(decimalOf(String(value).replaceAll(",", ""))?.abs()) ||
    (value === true && /tokens$/i.test(path))
  ) {
    throw unknownCount(path);
  }
}
