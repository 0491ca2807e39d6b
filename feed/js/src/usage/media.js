/** Responses that are billed by what they hold: images, video, audio, pages and queries. */
import { InvalidUsage } from "../errors.js";
import { note } from "../plain.js";
import { NOTHING, withNote } from "./counts.js";
import { withSvg } from "./hosted-tools.js";
import { readAs } from "./normalize.js";
import { entries, hasValue, isFilled, isGroup, part, wholeNumber } from "./values.js";

/** @import { Json, Usage } from "../types.js" */

/** Give nothing for any other response. @param {Json} response @returns {Usage | undefined} */
export function readMedia(response) {
  const first = Array.isArray(response.data) && response.data[0];
  if (isGroup(first) && ("b64_json" in first || "url" in first)) return images(response);
  if (response.object === "video") {
    if (response.status === "failed")
      return withNote(NOTHING, note("failed_video", "a video that failed is free"), "remarks");
    if (response.seconds == null) throw noLength("video_seconds");
    return units("video_seconds", response.seconds, { size: response.size });
  }
  if (typeof response.text === "string") return transcription(response);
  if (isFilled(response.usage_info)) {
    const usage = readAs("mistral", response.usage_info);
    return isFilled(response.document_annotation)
      ? { ...usage, options: { annotated: "true" } }
      : usage;
  }
  return isFilled(part(response, "meta").billed_units)
    ? readAs("cohere", response.meta)
    : google(response);
}

/** @param {string} unit @param {unknown} count @param {Json} [given] */
function units(unit, count, given = {}) {
  const options = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value != null && value !== "auto"),
  );
  return readAs("ratecard", { [unit]: count, options });
}

/** Join two measures of the same work, of which a model's price uses one.
 * @param {Usage} tokens @param {Usage} other @returns {Usage} */
const either = (tokens, { units, options }) => ({
  ...tokens,
  units,
  options,
  units_repeat_tokens: !!(tokens.input_tokens || tokens.output_tokens),
});

/** @param {Json} response */
function images(response) {
  const tokens = hasValue(part(response, "usage"))
    ? readAs("openai_images", response.usage)
    : NOTHING;
  if (isFilled(response.svg_usage)) return withSvg(tokens, response);
  return either(
    tokens,
    units("images", response.data.length, { size: response.size, quality: response.quality }),
  );
}

/** @param {Json} response */
function transcription(response) {
  const usage = part(response, "usage");
  // Mistral reports a transcript's tokens, and bills only its minutes.
  if (usage.prompt_audio_seconds)
    return { ...readAs("mistral", usage), ...NOTHING, tier: undefined };
  if (isFilled(usage)) return;
  if (response.duration != null) return units("audio_seconds", response.duration);
  if (
    Object.keys(response).every((name) => ["text", "usage", "logprobs", "languages"].includes(name))
  )
    throw noLength("audio_seconds");
}

/** @param {Json} response */
function google(response) {
  for (const key of ["generated_images", "generatedImages", "predictions"]) {
    const listed = entries(response, key);
    const made = listed.filter((one) => isFilled(one.image) || one.bytesBase64Encoded);
    if (made.length || (listed.length && key !== "predictions")) {
      return units(
        "images",
        made.filter((one) => !(one.rai_filtered_reason || one.raiFilteredReason)).length,
      );
    }
  }
  if ("generated_videos" in response || "generatedVideos" in response)
    throw noLength("video_seconds");
  const characters = part(response, "metadata").billable_character_count;
  if (!characters) return;
  const counts = entries(response, "embeddings").map((one) =>
    wholeNumber(part(one, "statistics").token_count || 0, "statistics.token_count"),
  );
  return either(
    { ...NOTHING, input_tokens: counts.reduce((sum, count) => sum + count, 0) },
    units("characters", characters),
  );
}

/** @param {string} unit */
const noLength = (unit) =>
  new InvalidUsage(`this response does not say how long it is: pass { ${unit}: N } in its place`);
