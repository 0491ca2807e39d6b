/** What a table of fields cannot say about each maker's usage. */
import { InvalidUsage } from "../errors.js";
import { Decimal, ZERO } from "../money.js";
import { note } from "../plain.js";
import { tokensOf } from "./counts.js";
import { normalizeUsage, readAs } from "./normalize.js";
import { addNote, hostedTool } from "./settle.js";
import { entries, exactNumber, isFilled, part, wholeNumber } from "./values.js";

/** @import { Json, Note, Usage } from "../types.js" */
/** @typedef {(found: Json, usage: Json, model: string | null) => void} Adjustment */

export const DECLINED = note(
  "refusal_unknown",
  "an attempt that was declined before any output may be billed or free: pass the whole response",
);

/** The top-level counts omit compaction, advisors and declined attempts: iterations have all.
 * @type {Adjustment} */
function addIterations(found, usage) {
  if (!isFilled(usage.iterations)) return;
  const steps = entries(usage, "iterations");
  if (steps.length !== usage.iterations.length)
    throw new InvalidUsage("the usage has an unexpected form: iterations must be a list of usages");
  const [served, isFast] = [
    steps.find((step) => step.type === "fallback_message"),
    found.speed === "fast",
  ];
  /** @type {[string | null, Usage][]} */
  const passes = steps.map((step) => {
    const used = readAs("anthropic", step);
    const isDeclined = served && step.type === "message" && step.model != served.model;
    if (isDeclined && !used.output_tokens) addNote(found, DECLINED);
    if (!used.tier && (step.type === "advisor_message" || (isDeclined && isFast))) {
      used.tier = "standard";
      if (isFast)
        found.remarks = [
          note(
            "pass_speed",
            "an advisor, or a model that declined, is billed at standard speed, not as fast",
          ),
        ];
    }
    return [step.model ?? null, used];
  });
  const sums = tokensOf(...passes.map(([, used]) => used));
  for (const name of ["input", "output", "cache_read", "cache_write", "cache_write_1h"])
    found[name] = sums[`${name}_tokens`];
  Object.assign(found, { input: found.input - found.cache_read, cache_write_short: 0, passes });
}

/** Only OpenRouter has `is_byok`. With the caller's own key, its `cost` is only its fee. @type {Adjustment} */
function addUpstreamCharge(found, usage) {
  if (usage.is_byok != null) found.seller = "openrouter";
  const upstream = usage.is_byok && part(usage, "cost_details").upstream_inference_cost;
  if (upstream)
    found.charge = (found.charge ?? ZERO).plus(exactNumber(upstream, "upstream_inference_cost"));
}

/** Mistral bills audio by the second, though the total or the prompt counts its tokens. @type {Adjustment} */
function billAudioByLength(found, usage) {
  if (!usage.prompt_audio_seconds) return;
  const { input_audio: audio = 0, total = 0, input = 0, output = 0 } = found;
  found.input_audio = found.total = 0;
  if (audio <= input && total <= input + output) found.input = input - audio;
}

/** Perplexity's deep research counts its reasoning beside the output. @type {Adjustment} */
function addReasoning(found, usage) {
  if (usage.reasoning_tokens && usage.citation_tokens != null)
    found.output = (found.output ?? 0) + found.reasoning;
}

/** @type {Adjustment} */
function chargeFromTicks(found, { cost_in_usd_ticks: ticks }) {
  if (ticks != null) found.charge = new Decimal(`${wholeNumber(ticks, "cost_in_usd_ticks")}e-10`);
}

/** @type {Adjustment} */
function noteXaiTools(found, usage) {
  if (usage.num_server_side_tools_used && !isFilled(usage.server_side_tool_usage_details))
    addNote(found, hostedTool("num_server_side_tools_used"));
}

/** Before version 6 of the AI SDK, Claude's input count came without the cache. @type {Adjustment} */
function addClaudesCache(found, usage, model) {
  if ("inputTokenDetails" in usage || !("input" in found)) return;
  const [providers, name] = [part(usage, "providerMetadata"), (model ?? "").toLowerCase()];
  const { cache_read: read = 0, cache_write: written = 0 } = found;
  const isClaude = !isFilled(providers) && name.includes("claude") && !name.includes("openrouter");
  if (!(isClaude || "anthropic" in providers || "bedrock" in providers || read > found.input))
    return;
  found.input += read + written;
  if (!isFilled(providers))
    addNote(
      found,
      note(
        // Reads show that the caller uses the cache. Most calls with none do not.
        read ? "cache_missing" : "cache_assumed",
        "before version 6, the AI SDK's usage omits Claude's cache writes: pass the whole result",
      ),
    );
}

/** @type {Adjustment} */
function readPydanticDetails(found, usage) {
  found.input ??= 0;
  const { ephemeral_1h_input_tokens: forAnHour, web_search_requests: searches } = part(
    usage,
    "details",
  );
  if (forAnHour)
    found.cache_write_1h ||= wholeNumber(forAnHour, "details.ephemeral_1h_input_tokens");
  if (searches) found.web_searches ||= wholeNumber(searches, "details.web_search_requests");
  if (usage.unmeasured_requests)
    addNote(
      found,
      note("unmeasured_requests", "some requests of this run reported no usage, and are left out"),
    );
}

/** @type {Adjustment} */
function keepOwnFields(found, usage) {
  for (const kind of ["notes", "remarks"].filter((name) => isFilled(usage[name]))) {
    found[kind] = [usage[kind]]
      .flat()
      .map((/** @type {Note} */ one) => (one.code ? one : note("usage_note", String(one))));
  }
  found.units_repeat_tokens = !!usage.units_repeat_tokens;
  if (!isFilled(usage.passes)) return;
  if (!Array.isArray(usage.passes) || !usage.passes.every(Array.isArray))
    throw new InvalidUsage("passes must be pairs of a model and a usage");
  found.passes = usage.passes.map(([model, step]) => [model, normalizeUsage(step)]);
}

/** By the shape's name. @type {Record<string, Adjustment[] | undefined>} */
export const ADJUSTMENTS = {
  ratecard: [keepOwnFields],
  anthropic: [addIterations],
  openai_chat: [addUpstreamCharge],
  openai_responses: [addUpstreamCharge],
  pydantic_ai: [readPydanticDetails],
  ai_sdk: [addClaudesCache],
  mistral: [billAudioByLength],
  perplexity: [addReasoning],
  xai: [chargeFromTicks, noteXaiTools],
  litellm: [addUpstreamCharge, billAudioByLength, addReasoning, chargeFromTicks, noteXaiTools],
  openai_images: [
    // Output that is not broken down is the image.
    (found) =>
      Object.assign(found, {
        input: found.input ?? 0,
        output_image: found.output_image ?? found.output,
      }),
    chargeFromTicks,
  ],
  openai_duration: [
    (_, usage) => {
      if (usage.type !== "duration")
        throw new InvalidUsage(
          "cannot tell how seconds is billed: give audio_seconds or video_seconds",
        );
    },
  ],
  cohere: [
    // An image's tokens stand beside the input, and are billed in place of the image.
    (found) =>
      found.input_image &&
      Object.assign(found, { input: (found.input ?? 0) + found.input_image, images: ZERO }),
  ],
  titan: [
    (found, usage) => {
      const results = entries(usage, "results");
      if (results.length)
        found.output = results.reduce(
          (sum, one) => sum + wholeNumber(one.tokenCount, "results.tokenCount"),
          0,
        );
    },
  ],
  voyage: [
    (_, usage, model) => {
      if (model === null && Object.keys(usage).length === 1)
        throw new InvalidUsage(
          "a total alone could be any call's: give the model, or the whole response",
        );
    },
  ],
};
