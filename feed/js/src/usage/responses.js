/** What a whole response adds to its usage: its seller, time and tier, its tools, and a refusal. */
import { InvalidTime, InvalidUsage } from "../errors.js";
import { note, described } from "../plain.js";
import { COUNT_FIELDS } from "../rates.js";
import { TABLES } from "../tables.js";
import { readMoment } from "../times.js";
import { NOTHING, TOKEN_FIELDS, promptOf, withNote, withPasses } from "./counts.js";
import { withTools } from "./hosted-tools.js";
import { readMedia } from "./media.js";
import { normalizeUsage, readAs } from "./normalize.js";
import { withoutFreeRefusals } from "./refusals.js";
import { UnknownCount } from "./settle.js";
import { entries, isFilled, isGroup, part } from "./values.js";

/** @import { Json, Usage } from "../types.js" */

const USAGE_KEYS = [
  "usage",
  "usageMetadata",
  "usage_metadata",
  "amazon-bedrock-invocationMetrics",
  "totalUsage",
];
const MARKS = new Set([
  ...USAGE_KEYS,
  "data",
  "object",
  "text",
  "usage_info",
  "meta",
  "embeddings",
  "predictions",
  "generated_images",
  "generatedImages",
  "generated_videos",
  "generatedVideos",
]);

/** Give nothing if this is a usage itself. @param {Json} response @param {string | null} model @returns {Usage | undefined} */
export function readResponse(response, model) {
  if (!Object.keys(response).some((name) => MARKS.has(name))) return;
  const key = USAGE_KEYS.find((name) => name in response);
  const media = "tool_choice" in response ? undefined : readMedia(response);
  if (media || !key) return media && withOrigin(media, response);
  if (response[key] == null)
    throw new InvalidUsage("the response has no usage; a stream has it in its last event");
  const usage = normalizeUsage(response[key], model ?? "");
  return withOrigin(withResponse(usage, response, model), response);
}

/** Add who served the call and when, as far as the response shows. @param {Usage} usage @param {Json} response */
function withOrigin(usage, response) {
  const [, seller] =
    Object.entries(TABLES.usage.seller_marks).find(
      ([mark]) =>
        isFilled(response[mark]) ||
        (typeof response.id === "string" && response.id.startsWith(mark)),
    ) ?? [];
  if (seller) usage = { ...usage, seller };
  for (const name of TABLES.usage.time_keys.filter((key) => response[key])) {
    try {
      const [day, moment] = readMoment(response[name]);
      return { ...usage, at: moment?.toISOString() ?? day };
    } catch (error) {
      // Some servers count from their own start.
      if (!(error instanceof InvalidTime)) throw error;
    }
  }
  return usage;
}

/** @param {Usage} usage @param {Json} response @param {string | null} model @returns {Usage} */
function withResponse(usage, response, model) {
  if ("providerMetadata" in response || "steps" in response || "totalUsage" in response)
    usage = withAiSdkResult(usage, response, model);
  if ("response_metadata" in response)
    usage = withOrigin(withLangChainMessage(usage, response), part(response, "response_metadata"));
  const stated = response.service_tier || response.serviceTier;
  if (!usage.tier && stated) {
    // Bedrock gives its tier as the `type` of an object.
    const tier = isGroup(stated) ? stated.type : stated;
    if (tier != null && typeof tier !== "string")
      throw new InvalidUsage(`the response's service tier must be text, not ${described(tier)}`);
    usage = { ...usage, tier };
  }
  if (part(response, "performanceConfig").latency === "optimized")
    usage = { ...usage, tier: "latency-optimized" };
  usage = withTools(usage, response);
  const mayBeRefused =
    response.stop_reason === "refusal" || ("stop_reason" in response && usage.passes);
  return mayBeRefused ? withoutFreeRefusals(usage, response) : usage;
}

/** Prefer the provider's own usage to a framework's copy, which loses lifetimes and tools.
 * @param {Usage} usage @param {unknown} original @returns {Usage} */
export function withOriginal(usage, original) {
  try {
    const own = normalizeUsage(original);
    const isSameCall =
      promptOf(own) === promptOf(usage) && own.output_tokens === usage.output_tokens;
    const isBetter = (isSameCall && own.cache_read_tokens >= usage.cache_read_tokens) || own.passes;
    return isBetter ? { ...own, tier: own.tier ?? usage.tier } : usage;
  } catch (error) {
    if (!(error instanceof InvalidUsage)) throw error;
    const code = error instanceof UnknownCount ? "unpriced_count" : "original_unread";
    const text = `the provider's own usage, which came with the call, is left out: ${error.message}`;
    return withNote(usage, note(code, text));
  }
}

/** A result's `usage` may be its last step's alone, and once lacked the provider's counts.
 * @param {Usage} usage @param {Json} result @param {string | null} model @returns {Usage} */
function withAiSdkResult(usage, result, model) {
  const steps = entries(result, "steps")
    .filter((step) => isFilled(step.usage))
    .map((step) => normalizeUsage(step, model));
  if (steps.length > 1) {
    const [{ tier, region }, notes] = [usage, steps.flatMap((step) => step.notes ?? [])];
    const fees = COUNT_FIELDS.filter((name) => !TOKEN_FIELDS.includes(name)).map((name) => [
      name,
      steps.reduce((sum, step) => sum + (step[name] ?? 0), 0),
    ]);
    return withPasses(
      { ...NOTHING, ...Object.fromEntries(fees), tier, region, notes },
      steps.map((step) => [null, step]),
    );
  }
  const total = isFilled(part(result, "totalUsage")) ? result.totalUsage : part(result, "usage");
  if (!("inputTokens" in total || "promptTokens" in total)) return usage;
  if (!("inputTokenDetails" in total))
    return readAs(
      "ai_sdk",
      { ...total, providerMetadata: part(result, "providerMetadata") },
      model,
    );
  // Only a step's usage has the provider's own beside it.
  return steps[0] ?? normalizeUsage(total, model);
}

/** A message keeps the provider's own usage, tier and tool calls beside LangChain's counts.
 * @param {Usage} usage @param {Json} message */
function withLangChainMessage(usage, message) {
  const { content } = message;
  const metadata = part(message, "response_metadata");
  const original = [metadata.token_usage, metadata.usage].find(isFilled);
  return withResponse(
    original ? withOriginal(usage, original) : usage,
    Array.isArray(content) ? { ...metadata, content, output: content } : metadata,
    null,
  );
}
