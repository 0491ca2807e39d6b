/** From whatever the caller has to checked counts. */
import { InvalidUsage } from "../errors.js";
import { remember, described } from "../plain.js";
import { readResponse, withOriginal } from "./responses.js";
import { meaningOf, named, recognise } from "./shapes.js";
import { NullInput, noCounts, stepsFor, tally } from "./tally.js";
import { flatten, isFilled, isGroup } from "./values.js";

/** @import { Json, Usage } from "../types.js" */

// The AI SDK's results keep these behind getters. Others of theirs throw when they are read.
const GETTERS = ["usage", "totalUsage", "steps", "providerMetadata"];
/** @type {Map<string, { shape: import("./shapes.js").Shape, steps: import("./tally.js").Steps }>} */
const plans = new Map();

/**
 * Read a provider's usage or whole response. A few shapes mean different things for different models.
 * @param {unknown} usage @param {string | null} [model] @returns {Usage}
 */
export function normalizeUsage(usage, model = null) {
  const fields = fieldsOf(usage);
  model = typeof model === "string" ? model : null;
  try {
    return readResponse(fields, model) ?? readAs("", fields, model);
  } catch (error) {
    if (error instanceof RangeError)
      throw new InvalidUsage("the usage has an unexpected form: it is nested too deeply");
    if (!(error instanceof NullInput)) throw error;
    // A record may have two makers' names, with nulls under those that do not apply.
    const filled = Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
    const shape = recognise([...flatten(filled).keys()]);
    if (!shape || !Object.keys(filled).some((name) => meaningOf(shape, name) === "input"))
      throw error;
    return readAs(shape.name, filled, model);
  }
}

/** @param {unknown} usage @returns {Json} */
function fieldsOf(usage) {
  if (!isGroup(usage)) throw new InvalidUsage(`expected a usage object, not ${described(usage)}`);
  if (Object.getPrototypeOf(usage) === Object.prototype) return usage;
  if (usage instanceof Promise) throw new InvalidUsage("the usage is a promise: await it first");
  return {
    ...usage,
    ...Object.fromEntries(
      GETTERS.filter((name) => name in usage).map((name) => [name, usage[name]]),
    ),
  };
}

/** @param {string} name The shape's, or empty if it is not known. @param {unknown} usage @param {string | null} [model]
 * @returns {Usage} */
export function readAs(name, usage, model = null) {
  const fields = fieldsOf(usage);
  const leaves = flatten(fields);
  let key = name;
  for (const path of leaves.keys()) key += `\n${path}`;
  let plan = plans.get(key);
  if (!plan) {
    const paths = [...leaves.keys()];
    const shape = name ? named(name) : recognise(paths);
    if (!shape) throw noCounts(fields);
    plan = remember(plans, key, { shape, steps: stepsFor(shape, paths) });
  }
  const used = tally(plan.shape, plan.steps, leaves, fields, model);
  const { original } = plan.shape;
  return original && isFilled(fields[original]) ? withOriginal(used, fields[original]) : used;
}
