/** The normalized usage of one call, and its split into what each rate bills. */
import { InvalidUsage } from "../errors.js";
import { COUNT_FIELDS, RATES } from "../rates.js";

/** @import { Note, Usage } from "../types.js" */

/** @type {Usage} */
export const NOTHING = Object.freeze({
  input_tokens: 0,
  output_tokens: 0,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
  reasoning_tokens: 0,
});
export const TOKEN_FIELDS = COUNT_FIELDS.filter((name) => name.endsWith("_tokens"));
const RARE = new Map(
  Object.values(RATES)
    .filter(({ usage_field }) => COUNT_FIELDS.includes(usage_field) && !(usage_field in NOTHING))
    .map((rate) => [rate.usage_field, rate]),
);

/** The whole prompt, which is what a long-context threshold counts. @param {Usage} usage */
export const promptOf = (usage) => usage.input_tokens + usage.cache_write_tokens;

/** Split a call so that each token is under exactly one rate name. @param {Usage} usage */
export function meters(usage) {
  /** @type {Record<string, number>} */
  const split = {
    input: usage.input_tokens - usage.cache_read_tokens,
    output: usage.output_tokens - usage.reasoning_tokens,
    cache_read: usage.cache_read_tokens,
    cache_write: usage.cache_write_tokens,
    reasoning: usage.reasoning_tokens,
  };
  for (const field in usage) {
    const rate = RARE.get(field);
    if (!rate) continue;
    split[rate.name] = (split[rate.name] ?? 0) + usage[field];
    for (const whole of rate.part_of) split[whole] = (split[whole] ?? 0) - usage[field];
    // It left `input` twice: as cached, and as audio or image.
    if (rate.part_of.length > 1) split.input += usage[field];
  }
  for (const name in split) {
    if (split[name] < 0)
      throw new InvalidUsage(
        `impossible counts: the parts of ${name} exceed the whole by ${-split[name]} tokens`,
      );
  }
  return split;
}

/** @template {import("../types.js").Json} T @param {T} usage @param {Note} note @param {"notes" | "remarks"} [kind] @returns {T} */
export const withNote = (usage, note, kind = "notes") => ({
  ...usage,
  [kind]: [...(usage[kind] ?? []), note],
});

/** @param {Usage[]} usages @returns {Usage} */
export const tokensOf = (...usages) => ({
  ...NOTHING,
  ...Object.fromEntries(
    TOKEN_FIELDS.map((name) => [name, usages.reduce((sum, one) => sum + (one[name] ?? 0), 0)]),
  ),
});

/** Make a call of these requests. Its tokens become their sums, and the rest of it stays.
 * @param {Usage} usage @param {[string | null, Usage][]} passes @returns {Usage} */
export const withPasses = (usage, passes) => ({
  ...usage,
  ...tokensOf(...passes.map(([, step]) => step)),
  passes: passes.length ? passes : undefined,
});
