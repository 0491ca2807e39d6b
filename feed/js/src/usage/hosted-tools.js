/** The tools that a seller ran for a call, which its response shows outside the usage. */
import { note } from "../plain.js";
import { tokensOf, withNote, withPasses } from "./counts.js";
import { readAs } from "./normalize.js";
import { hostedTool } from "./settle.js";
import { entries, flatten, hasValue, isFilled, part, wholeNumber } from "./values.js";

/** @import { Json, Usage } from "../types.js" */

// Calls that are priced here, that the caller runs, or that cost only their tokens.
const KNOWN_CALL =
  /^(web_search|file_search|function|custom_tool|computer|local_shell|apply_patch|mcp|tool_search|clock)_call$/;
const GROUNDED = note(
  "hosted_tool",
  "the response used Google Search, whose fee depends on a free quota and is left out",
);

/** @param {Usage} usage @param {Json} response */
export function withTools(usage, response) {
  const [calls, stated] = [entries(response, "output"), part(response, "tool_usage")];
  usage = withSearches(usage, response, calls, part(stated, "web_search"));
  const hasImages = hasValue(part(stated, "image_gen"));
  const imageModel =
    hasImages && entries(response, "tools").find((tool) => tool.type === "image_generation")?.model;
  if (imageModel)
    usage = withToolPass(usage, imageModel, readAs("openai_images", stated.image_gen));
  else if (hasImages) usage = withNote(usage, hostedTool("image_generation_call"));
  for (const call of calls) {
    const kind = String(call.type);
    // A shell is the caller's own unless it runs in a container.
    const isOwn =
      kind === "shell_call" && !String(part(call, "environment").type).startsWith("container");
    const isPriced = KNOWN_CALL.test(kind) || (imageModel && kind === "image_generation_call");
    if (kind.endsWith("_call") && !isOwn && !isPriced) usage = withNote(usage, hostedTool(kind));
    usage = withSvg(usage, call);
  }
  for (const [path, value] of flatten(stated, "tool_usage.")) {
    if (isFilled(value) && !/^tool_usage\.image_gen\.|web_search\.num_requests$/.test(path))
      usage = withNote(usage, hostedTool(path));
  }
  // Anthropic charges nothing for the container in which its web tools filter their results.
  const fetches = part(part(response, "usage"), "server_tool_use").web_fetch_requests;
  if (isFilled(part(response, "container")) && !usage.web_searches && !fetches)
    usage = withNote(usage, hostedTool("a code execution container"));
  const groundings = entries(response, "candidates").map(
    (one) => one.groundingMetadata ?? one.grounding_metadata ?? {},
  );
  return groundings.flatMap(Object.values).some(isFilled) ? withNote(usage, GROUNDED) : usage;
}

/** A text model writes an SVG image, and is billed beside the model that renders it.
 * @param {Usage} usage @param {Json} image */
export function withSvg(usage, image) {
  const svg = part(image, "svg_usage");
  return isFilled(svg) ? withToolPass(usage, svg.model ?? null, readAs("ratecard", svg)) : usage;
}

/** @param {Usage} usage @param {string | null} model @param {Usage} tool */
function withToolPass(usage, model, tool) {
  const passes = usage.passes ?? [[null, tokensOf(usage)]];
  /** @type {[string | null, Usage]} */
  const added = [model, { ...tool, tier: "standard" }];
  return passes.some((one) => JSON.stringify(one) === JSON.stringify(added))
    ? usage
    : withPasses(usage, [...passes, added]);
}

/** A count that the seller states stands; otherwise the calls in the output are counted.
 * @param {Usage} usage @param {Json} response @param {Json[]} calls @param {Json} stated @returns {Usage} */
function withSearches(usage, response, calls, { num_requests }) {
  const files = calls.filter((call) => call.type === "file_search_call").length;
  if (files && !usage.file_searches) usage = { ...usage, file_searches: files };
  // Opening or reading a page is a web_search_call too, but has no fee.
  const made = calls.filter(
    (call) =>
      call.type === "web_search_call" && (part(call, "action").type ?? "search") === "search",
  );
  const searches = wholeNumber(num_requests ?? made.length, "tool_usage.web_search.num_requests");
  if (!searches || usage.web_searches) return usage;
  const isPreview = entries(response, "tools").some((tool) =>
    String(tool.type).startsWith("web_search_preview"),
  );
  return {
    ...usage,
    web_searches: searches,
    options: isPreview ? { ...usage.options, web_search: "preview" } : usage.options,
  };
}
