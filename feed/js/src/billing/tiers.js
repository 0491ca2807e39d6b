/** Service tiers: their spellings, and which one is billed. */
import { InvalidUsage } from "../errors.js";
import { lookUp, note, described } from "../plain.js";
import { TABLES } from "../tables.js";

/** @param {unknown} value @param {string} what */
export function label(value, what) {
  if (value != null && typeof value !== "string")
    throw new InvalidUsage(`the ${what} must be text, not ${described(value)}`);
  return (value ?? "").trim().toLowerCase();
}

/** @param {unknown} spelled @returns {string} */
function tierName(spelled) {
  const name = label(spelled, "tier").replace(/^service_tier_/, "");
  return lookUp(TABLES.tiers, name) ?? name;
}

/** Give the tier, and a note if it is not the one asked for.
 * @param {unknown} askedAs @param {unknown} reportedAs @returns {[string, import("../types.js").Note[]]} */
export function billedTier(askedAs, reportedAs) {
  const [asked, reported] = [tierName(askedAs), tierName(reportedAs)];
  if (asked === "batch" && label(reportedAs, "tier") === "standard") {
    return [
      asked,
      [note("tier_asked", "billed as batch, as asked, although the response reports standard")],
    ];
  }
  // OpenAI's batch results say `default`, and no request is ever moved out of a batch.
  if (!reported || (asked === "batch" && reported === "standard")) return [asked || "standard", []];
  if (!asked || asked === reported || [asked, reported].sort().join() === "fast,priority")
    return [reported, []];
  return [
    reported,
    [
      note(
        "tier_reported",
        `billed as ${reported}, which the response reports, and not as ${asked}`,
      ),
    ],
  ];
}
