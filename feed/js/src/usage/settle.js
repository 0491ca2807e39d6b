/** Bringing counts to Usage's meaning, in which the input holds reads and no writes. */
import { InvalidUsage } from "../errors.js";
import { isAboveZero } from "../money.js";
import { note } from "../plain.js";
import { COUNT_FIELDS, UNITS } from "../rates.js";
import { NOTHING, meters } from "./counts.js";

/** @import { Json, Note, Usage } from "../types.js" */

/** Usage's other fields, by the meaning that fills each. */
const RARE = new Map(
  [
    ...COUNT_FIELDS.filter((name) => !(name in NOTHING)),
    "tier",
    "region",
    "passes",
    "notes",
    "remarks",
    "options",
    "charge",
    "seller",
    "at",
  ].map((name) => [name.replace(/_tokens$/, ""), name]),
).set("units_repeat_tokens", "units_repeat_tokens");

/** @param {Json} found @param {Note} one */
export const addNote = (found, one) => void (found.notes = [...(found.notes ?? []), one]);

/** @param {string} name */
export const hostedTool = (name) =>
  note("hosted_tool", `the call used a hosted tool (${name}), whose fee is left out`);

/** The usage has a count under a name that its shape does not know. */
export class UnknownCount extends InvalidUsage {}

/** @param {string} path */
export const unknownCount = (path) =>
  new UnknownCount(
    `cannot tell how ${path.slice(0, 100)} is billed beside the other fields of this usage: give one provider's usage as it came`,
  );

/** @param {import("./shapes.js").Shape} shape @param {Json} found */
export function settled({ name, apart, marks }, found) {
  let { input: prompt = 0, output = 0, reasoning = 0 } = found;
  const { cache_read: read = 0, total = 0, tool_input: tools = 0 } = found;
  const written = writtenIn(found);
  if (apart.includes("cache_read")) prompt += read;
  if (!apart.includes("cache_write")) prompt -= written;
  if (apart.includes("reasoning")) output += reasoning;
  prompt += tools;
  if (tools)
    addNote(
      found,
      note(
        "tool_input",
        "tool-use prompt tokens are billed as input; the seller does not say when it charges them",
      ),
    );
  const gap = total - prompt - written - output;
  if (gap > 0) {
    const above = `the total is ${gap} tokens above its parts; they are taken as`;
    if (gap === total) {
      prompt = total;
      addNote(
        found,
        note("total_only", "the usage gives only a total, and output costs more than input"),
      );
    } else if (gap === reasoning) {
      output += gap; // xAI, for one, counts reasoning beside the output.
    } else if ([read + written, read, written].includes(gap)) {
      prompt += gap;
      addNote(
        found,
        note("total_above_parts", `${above} cached tokens that the input count leaves out`),
      );
    } else {
      [output, reasoning] = [output + gap, reasoning + gap];
      addNote(found, note("total_above_parts", `${above} thinking, and billed as output`));
    }
  }
  if (reasoning > output && total && marks.includes("prompt_tokens")) {
    output += reasoning;
    const text = "the reasoning count is above the completion count, so both are billed";
    addNote(found, note("reasoning_apart", text));
  }
  for (const path in found.repeat) {
    if (![prompt, prompt + written, prompt - read, output].includes(found.repeat[path]))
      throw unknownCount(path);
  }
  if (found.speed === "fast") found.tier = "fast";
  // Cached video has no rate of its own, so it is an ordinary cache read.
  if (found.cache_read_video) found.input_video = (found.input_video ?? 0) - found.cache_read_video;
  if (read && name !== "ratecard") splitCachedMedia(found, prompt, read);

  /** @type {Usage} */
  const usage = {
    input_tokens: prompt,
    output_tokens: output,
    cache_read_tokens: read,
    cache_write_tokens: written,
    reasoning_tokens: reasoning,
  };
  for (const meaning in found) {
    const [field, value] = [RARE.get(meaning), found[meaning]];
    if (field && value) usage[field] = value;
    else if (typeof value === "object" && UNITS.includes(meaning) && isAboveZero(value))
      usage.units = { ...usage.units, [meaning]: value };
  }
  if ("requests" in found && found.requests !== 1) usage.requests = found.requests;
  meters(usage);
  return usage;
}

/** @param {Json} found @returns {number} */
function writtenIn({
  cache_write = 0,
  cache_write_short = 0,
  cache_write_1h = 0,
  cache_write_12h = 0,
}) {
  const split = cache_write_short + cache_write_1h + cache_write_12h;
  if (cache_write && split > cache_write) {
    throw new InvalidUsage(
      `impossible counts: the cache writes by lifetime add up to ${split}, but their total is ${cache_write}`,
    );
  }
  return cache_write || split;
}

/** Where more was cached than the prompt has text, the rest must have been its media.
 * @param {Json} found @param {number} prompt @param {number} read */
function splitCachedMedia(found, prompt, read) {
  const { input_image = 0, input_video = 0, input_audio = 0 } = found;
  let left = read - prompt + input_image + input_video + input_audio;
  if (left <= 0 || found.cache_read_audio || found.cache_read_image || read > prompt) return;
  addNote(
    found,
    note(
      "cached_media",
      `the usage does not say what was cached: its text is taken first, then ${left} tokens of its media`,
    ),
  );
  found.cache_read_image = Math.min(input_image, left);
  left -= found.cache_read_image;
  found.input_video = Math.max(input_video - left, 0);
  found.cache_read_audio = Math.min(input_audio, Math.max(left - input_video, 0));
}
