// What is known of a model apart from its price.
import { el, fact, section } from "../shared/dom.js";
import { counted } from "../shared/figures.js";
import { modelLink } from "../shared/labels.js";

/** @import { Child, Json } from "../shared/types.js" */

/** @param {number} size */
const tokens = (size) => counted(size, "token");
/** @param {string[]} names */
const list = (names) => names.join(", ").replaceAll("_", " ") || "none";

/** @type {[string, string, (value: any) => Child][]} */
const FACTS = [
  ["context_tokens", "Context window", tokens],
  ["max_input_tokens", "Longest input", tokens],
  ["max_output_tokens", "Longest output", tokens],
  ["cache_min_tokens", "Shortest cached prefix", tokens],
  ["input_modalities", "Takes", list],
  ["output_modalities", "Gives", list],
  ["capabilities", "Supports", (has) => list(Object.keys(has).filter((name) => has[name]))],
  ["released_on", "Released", String],
  ["shutdown_on", "Shutdown", String],
  ["successor", "Named successor", modelLink],
  ["routed_to", "Calls go to", modelLink],
];

/** @param {Json} known */
export function facts(known) {
  const items = FACTS.filter(([name]) => name in known).map(([name, title, show]) =>
    fact(title, show(known[name]), known.sources?.[name] ?? known.source),
  );
  return items.length > 0 && section("Facts", null, el("dl.facts", {}, items));
}
