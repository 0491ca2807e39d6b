/** Anthropic's refusals, which report their tokens whether or not they are billed. */
import { note } from "../plain.js";
import { DECLINED } from "./adjustments.js";
import { promptOf, tokensOf, withNote, withPasses } from "./counts.js";
import { entries, isFilled, part } from "./values.js";

/** @import { Json, Usage } from "../types.js" */

// Of a refusal before any output. One that comes later is always billed.
const BILLED = ["bio", "frontier_llm", "reasoning_extraction"];
const FREE = ["cyber", "cryptanalysis", "general_harms", null];

/** @param {Usage} usage @param {Json} response */
export function withoutFreeRefusals(usage, response) {
  const passes = usage.passes ?? [[null, tokensOf(usage)]];
  const iterations = entries(part(response, "usage"), "iterations");
  const steps = iterations.length ? iterations : [{ type: "message" }];
  if (steps.length !== passes.length) return usage;
  /** The passes of each model in turn. @type {(typeof passes)[]} */
  const attempts = [];
  for (const pass of passes.filter((_, index) =>
    ["message", "fallback_message"].includes(steps[index].type),
  )) {
    if (attempts.at(-1)?.[0][0] === pass[0]) attempts.at(-1)?.push(pass);
    else attempts.push([pass]);
  }
  // Each model that declined is followed by a fallback block, or ends the response.
  const triggers = entries(response, "content")
    .filter((block) => block.type === "fallback")
    .map((block) => part(block, "trigger"));
  /** @type {(string | null)[]} */
  let categories = [];
  if (triggers.length === attempts.length - 1 && triggers.every(isFilled)) {
    categories = triggers.map((trigger) => trigger.category ?? null);
    usage = { ...usage, notes: usage.notes?.filter((one) => one !== DECLINED) };
  }
  if (response.stop_reason === "refusal" && attempts.length)
    categories[attempts.length - 1] = part(response, "stop_details").category ?? null;
  const free = new Set();
  categories.forEach((category, number) => {
    const used = tokensOf(...attempts[number].map(([, step]) => step));
    if (BILLED.includes(String(category)) || !promptOf(used) || used.output_tokens) return;
    const what = `a refusal before any output (${category ?? "no category"})`;
    if (FREE.includes(category)) {
      attempts[number].forEach((pass) => free.add(pass));
      usage = withNote(
        usage,
        note(
          "free_refusal",
          `${what} is free, so its ${promptOf(used)} input tokens are not billed`,
        ),
        "remarks",
      );
    } else {
      usage = withNote(usage, note("refusal_unknown", `${what} may be billed or free`));
    }
  });
  return free.size
    ? withPasses(
        usage,
        passes.filter((pass) => !free.has(pass)),
      )
    : usage;
}
