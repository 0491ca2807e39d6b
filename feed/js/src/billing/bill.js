/** The one way from a usage to a bill. */
import { UnknownModel, UnknownRate } from "../errors.js";
import { isAboveZero } from "../money.js";
import { note } from "../plain.js";
import { COUNT_FIELDS } from "../rates.js";
import { readMoment } from "../times.js";
import { NOTHING, promptOf, tokensOf, withNote } from "../usage/counts.js";
import { itemized, joined } from "./cost.js";
import { readOptions } from "./options.js";

/** @import { Usage } from "../types.js" */
/** @import { Call, Pricer } from "./pricer.js" */

const TOO_LONG = note(
  "prompt_too_long",
  "the model takes no prompt so long, so these counts are billed as a sum of calls, each under the long-context threshold",
);

/** Price what can be priced; the cost's `missing` names the rest.
 * @param {Pricer} pricer @param {Call} call @param {Usage} usage @param {Date | null} moment @param {unknown} options */
export function bill(pricer, call, usage, moment, options) {
  if (usage.at && !call.day) {
    const [day, time] = readMoment(usage.at);
    [call, moment] = [{ ...call, day }, time];
  }
  if (usage.seller && !call.seller) [call, usage] = withNamedSeller(pricer, call, usage);
  if (!usage.passes && !usage.units) return request(pricer, call, usage, moment);
  const match = pricer.match(call.model, call.seller);
  const byToken = match.byUnit ? null : match.id;
  const parts = usage.passes
    ? passes(pricer, call, usage, moment)
    : COUNT_FIELDS.some((name) => usage[name]) && (byToken || !usage.units_repeat_tokens)
      ? [request(pricer, call, { ...usage, units: undefined }, moment)]
      : [];
  if (usage.units && !(parts.length && usage.units_repeat_tokens)) {
    const given = { ...usage.options, ...readOptions(options ?? {}) };
    parts.push(unitPart(pricer, call, usage, given, byToken));
  }
  const main = parts.findLast((part) => part.rowId === byToken) ?? parts[parts.length - 1];
  return joined(parts, main.quote, usage);
}

/** Bill by the seller that the response names, unless the model's id says who bills.
 * @param {Pricer} pricer @param {Call} call @param {Usage} usage @returns {[Call, Usage]} */
function withNamedSeller(pricer, call, usage) {
  const [{ model }, { seller }] = [call, usage];
  const [asGiven, named] = [pricer.either(model, null), pricer.either(model, seller)];
  if (pricer.aliases.has(model) || (asGiven && pricer.own.has(asGiven.id))) return [call, usage];
  // A gateway's ids begin with a lab's name, which may be a host's too.
  if (asGiven?.row.resale && !(named && seller === "openrouter")) return [call, usage];
  if (named || !asGiven) return [{ ...call, seller }, usage];
  const text = `the response is from ${seller}, which has no price for ${asGiven.id}`;
  return [call, withNote(usage, note("seller_unpriced", text))];
}

/** Price one request, or a sum of requests that pay the same rates.
 * @param {Pricer} pricer @param {Call} call @param {Usage} usage @param {Date | null} moment */
function request(pricer, call, usage, moment) {
  const [offer, calls] = [pricer.offer(call), usage.requests || 1];
  if (offer.windows.length && !call.day) moment = new Date();
  let size = Math.ceil(promptOf(usage) / calls);
  // A sum of calls is never one long prompt.
  if (promptOf(usage) > offer.anyThreshold) {
    if (pricer.isTooLong(offer.usual.rowId, size)) {
      [size, usage] = [0, withNote(usage, TOO_LONG)];
    } else if (calls > 1) {
      const side = size > offer.anyThreshold ? "above" : "under";
      const text = `these counts add up several calls, each taken to be ${side} the long-context threshold`;
      usage = withNote(usage, note("summed_calls", text));
    }
  }
  return itemized(offer.quote(size, moment), usage);
}

/** Each pass is a request of its own, with its own prompt size and perhaps model and tier.
 * @param {Pricer} pricer @param {Call} call @param {Usage} usage @param {Date | null} moment */
function passes(pricer, call, usage, moment) {
  const main = pricer.offer(call).usual;
  const parts = (usage.passes ?? []).map(([model, step]) => {
    let its =
      model && model !== call.model ? { ...call, model, seller: main.provenance.seller } : call;
    if (step.tier && main.tier !== "batch") its = { ...its, tier: null, reportedTier: step.tier };
    return request(pricer, its, { ...tokensOf(step), notes: step.notes }, moment);
  });
  const fees = { ...usage, ...tokensOf(), passes: undefined, units: undefined };
  return [...parts, request(pricer, call, { ...fees, notes: undefined, requests: 0 }, moment)];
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
  return itemized(quote, { ...NOTHING, units, requests: 0 });
}
