/** Pricing a call that is more than plain tokens: passes, sums of calls, units. */
import { UnknownModel, UnknownRate } from "../errors.js";
import { isAboveZero } from "../money.js";
import { note } from "../plain.js";
import { COUNT_FIELDS } from "../rates.js";
import { NOTHING, TOKEN_FIELDS, promptOf, tokensOf } from "../usage/counts.js";
import { itemized, joined } from "./cost.js";
import { readOptions } from "./options.js";

/** @import { Usage } from "../types.js" */
/** @import { Call, Pricer } from "./pricer.js" */

/** @param {Pricer} pricer @param {Call} call @param {Usage} usage @param {Date | null} at @param {unknown} options */
export function costOf(pricer, call, usage, at, options) {
  const hasTokens = usage.passes || COUNT_FIELDS.some((name) => usage[name]);
  const match = pricer.match(call.model, call.seller);
  const byToken = match.byUnit ? null : match.id;
  const parts =
    hasTokens && (byToken || !usage.units_repeat_tokens)
      ? tokenParts(pricer, call, { ...usage, units: undefined }, at)
      : [];
  if (usage.units && !(parts.length && usage.units_repeat_tokens)) {
    parts.push(
      unitPart(pricer, call, usage, { ...usage.options, ...readOptions(options ?? {}) }, byToken),
    );
  }
  if (!parts.length) parts.push(itemized(pricer.offer(call).usual, usage, 1));
  const main = parts.findLast((part) => part.rowId === byToken) ?? parts[parts.length - 1];
  return joined(parts, main.quote, usage);
}

/** Each pass is a request of its own, with its own prompt size and perhaps model and tier.
 * @param {Pricer} pricer @param {Call} call @param {Usage} usage @param {Date | null} at */
function tokenParts(pricer, call, usage, at) {
  const main = pricer.offer(call);
  if (!usage.passes) {
    const calls = usage.requests ?? 1;
    const quote = main.quote(Math.ceil(promptOf(usage) / calls), at);
    const text = `these counts add up several calls, each taken to be ${quote.aboveTokens ? "above" : "under"} the long-context threshold`;
    const notes =
      calls > 1 && promptOf(usage) > main.anyThreshold ? [note("summed_calls", text)] : [];
    return [itemized(quote, { ...usage, notes }, calls)];
  }
  const parts = usage.passes.map(([model, step]) => {
    let its =
      model && model !== call.model ? { ...call, model, seller: main.provenance.seller } : call;
    if (step.tier && main.usual.tier !== "batch")
      its = { ...its, tier: null, reportedTier: step.tier };
    return itemized(
      pricer.offer(its).quote(promptOf(step), at),
      { ...tokensOf(step), notes: step.notes },
      1,
    );
  });
  const fees = {
    ...usage,
    ...Object.fromEntries(TOKEN_FIELDS.map((name) => [name, 0])),
    passes: undefined,
    notes: [],
  };
  return [...parts, itemized(main.quote(0, at), fees, 0)];
}

/** @param {Pricer} pricer @param {Call} call @param {Usage} usage @param {Record<string, string>} options @param {string | null} byToken */
function unitPart(pricer, call, usage, options, byToken) {
  const units = { ...usage.units };
  if (units.video_seconds && !usage.requests)
    options = { duration: `${units.video_seconds}`, ...options };
  const match = pricer.find(call.model, call.seller, true);
  if (match instanceof UnknownModel || (byToken && byToken !== match.id)) {
    throw new UnknownRate(
      `${byToken} has no price for ${Object.keys(units).join(" or ")}: it is billed by the token, so pass the response's token counts`,
    );
  }
  const quote = pricer.offerOf(call, match, options).usual;
  // A row with both rates states one charge twice.
  if (units.images && units.megapixels)
    delete units[isAboveZero(quote.get("per_megapixel")) ? "images" : "megapixels"];
  return itemized(quote, { ...NOTHING, units }, 0);
}
