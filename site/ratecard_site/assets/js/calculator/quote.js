// The rates that a call pays, worked out as the Python client's `ratecard.billing` does it.
// This covers what the calculator offers: standard and batch, any prompt size, global, peak hours.
// tests/site/test_calculator_agrees.py holds the two together.

import Big from "../../vendor/big.js/big.js";
import { conditionName } from "../shared/labels.js";

const Exact = Big();
Exact.DP = 80;
Exact.RM = Big.roundHalfEven;

const ratio = (a, b) => Exact(a).div(b).prec(40);
const multiple = (factor) => `${factor.prec(4).toFixed()}×`;
const statedRate = (amount) => ({ amount: Exact(amount), how: [] });
const times = (rate, factor, ...how) => ({
  amount: rate.amount.times(factor).prec(12),
  how: [...new Set([...rate.how, ...how])],
});

const BASE = { tier: "", above_tokens: 0 };

/** The conditions made of some of `when`'s, the most exact first. */
const partsOf = (when) => [when, ...(when.tier && when.above_tokens ? singlesOf(when) : []), BASE];
const singlesOf = ({ tier, above_tokens }) =>
  [tier && { ...BASE, tier }, above_tokens && { ...BASE, above_tokens }].filter(Boolean);

/**
 * Quote `row` on `tier` ("" or "batch"), or give null if it has no price there.
 * `rate(name)` gives `{ amount, how }`, where `how` is empty for a stated rate, or null.
 */
export function quote(row, terms, tier, promptTokens) {
  const variants = (row.variants ?? []).map((variant) => ({ ...BASE, ...variant }));
  const tierListed = !tier || variants.some((variant) => variant.tier === tier);
  const tierRule = tierListed ? null : terms.multiples[tier];
  if (!tierListed && !tierRule) return null;

  const onTier = variants.filter((variant) => ["", tier].includes(variant.tier));
  const global = [
    { ...BASE, rates: row.rates },
    ...onTier.filter(({ region }) => !region),
    // Where no global price is known, the base region's variants stand in.
    ...onTier.filter(({ region }) => region && region === row.base_region),
  ];
  const sizes = global.map((variant) => variant.above_tokens);
  const when = { tier, above_tokens: Math.max(0, ...sizes.filter((size) => size < promptTokens)) };
  const longElsewhere = (variant) => variant.above_tokens && variant.above_tokens < promptTokens;
  const notes = [
    !sizes.some(Boolean) &&
      variants.some(longElsewhere) &&
      "a long-context price is listed only for another tier or region",
    global.some(({ windows }) => windows) && "peak rates are used",
    when.above_tokens > 0 && `the rates ${conditionName({ ...when, tier: "" })} apply`,
  ];
  const rate = deriver(
    global.filter(({ windows }) => !windows),
    terms,
    tierRule,
  );
  return { rate: (name) => rate(name, when), notes: notes.filter(Boolean) };
}

function deriver(price, terms, tierRule) {
  const stated = (name, when) =>
    price.find((one) => one.tier === when.tier && one.above_tokens === when.above_tokens)?.rates[
      name
    ];

  function rate(name, when) {
    if (when.tier && terms.noCacheInBatch && name.startsWith("cache_")) return null;
    if (stated(name, when)) return statedRate(stated(name, when));
    const known = partsOf(when).filter((part) => stated(name, part));
    if (name.endsWith("_per_call")) return known.length ? statedRate(stated(name, known[0])) : null;
    const special = name === "cache_read" && batchRead(when, known);
    if (special) return special;
    if (!known.length) return unlisted(name, when);
    return (name.startsWith("cache_") ? inProportion : stacked)(name, when, known[0]);
  }

  /** Apply each remaining condition's own multiple to the nearest stated rate. */
  function stacked(name, when, start) {
    let found = statedRate(stated(name, start));
    const base = Exact(stated(name, BASE) ?? 0);
    const remaining = {
      tier: start.tier ? "" : when.tier,
      above_tokens: start.above_tokens ? 0 : when.above_tokens,
    };
    for (const single of singlesOf(remaining)) {
      if (single.tier && tierRule) {
        found = times(found, ...tierRule);
      } else if (base.gt(0) && stated(name, single)) {
        const factor = ratio(stated(name, single), base);
        const how = `${conditionName(single)} is ${multiple(factor)} and stacks with the rest`;
        found = times(found, factor, how);
      } else if (found.amount.gt(0)) {
        return null;
      }
    }
    return found;
  }

  /** Move a cache rate from where it is stated, by as much as input moves. */
  function inProportion(name, when, start) {
    const [there, here] = [rate("input", start), rate("input", when)];
    const found = statedRate(stated(name, start));
    if (!(there && here && there.amount.gt(0))) return found.amount.gt(0) ? null : found;
    const factor = ratio(here.amount, there.amount);
    const how = `${multiple(factor)} its ${conditionName(start)} rate, like input`;
    return times(found, factor, ...here.how, how);
  }

  function batchRead(when, known) {
    if (!when.tier || known.some((part) => part.tier)) return null;
    if (terms.batchHasNoCacheDiscount) {
      const found = rate("input", when);
      return found && times(found, 1, "this model has no cache discount in batch");
    }
    const found = terms.batchKeepsReadPrice && rate("cache_read", { ...when, tier: "" });
    return found && times(found, 1, "this model keeps the standard read price on batch");
  }

  function unlisted(name, when) {
    const input = terms.multiples[name] && rate("input", when);
    return input ? times(input, ...terms.multiples[name]) : null;
  }

  return rate;
}
