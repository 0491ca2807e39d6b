/** One rate under a combination of conditions: stated by a source, or worked out and said so. */
import { ONE, isAboveZero, ratio, scaled } from "../money.js";
import { lookUp } from "../plain.js";
import { RATES } from "../rates.js";
import { conditionText, keyOf, ratesAt } from "./price.js";

/** @import { Condition, Decimal } from "../types.js" */
/** @typedef {{ amount: Decimal, how: string[] }} Rate `how` is empty when a source states it. */

/** @param {Rate} rate @param {Decimal} factor @param {string[]} how @returns {Rate} */
const times = (rate, factor, how) => ({
  amount: scaled(rate.amount, factor),
  how: [...new Set([...rate.how, ...how])],
});

/** @param {Decimal} factor */
const multiple = (factor) => `${factor.prec(4)}×`;

/** @param {Condition} when @returns {[string, unknown][]} */
const held = ({ region, tier, above_tokens, windows }) =>
  Object.entries({ region, tier, above_tokens, windows }).filter(([, value]) => value);

/** List the conditions made of some of `when`'s, largest first. @param {Condition} when @returns {Condition[]} */
function parts(when) {
  /** @type {[string, unknown][][]} */
  const none = [[]];
  const subsets = held(when).reduceRight(
    (rest, one) => [...rest.map((some) => [one, ...some]), ...rest],
    none,
  );
  return subsets.sort((a, b) => b.length - a.length).map((some) => Object.fromEntries(some));
}

/** Works on a price whose regions have been narrowed to the call's. */
export class Deriver {
  /**
   * @param {import("./price.js").Price} price
   * @param {import("./rules.js").Rules} rules
   * @param {string} kind
   * @param {Map<string, Rate>} multiples For the tier or region that the price lacks.
   * @param {Set<string>} [moved] The rates of an announced price that the announcement does not name.
   */
  constructor(price, rules, kind, multiples, moved) {
    this.moved = moved;
    this.price = price;
    this.rules = rules;
    this.kind = kind;
    this.multiples = multiples;
  }

  /** @param {string} name @param {Condition} when */
  #stated(name, when) {
    return lookUp(ratesAt(this.price, when), name);
  }

  /** @param {string} name @param {Condition} when @returns {Rate | undefined} */
  rate(name, when) {
    if (when.tier === "batch" && name.startsWith("cache_") && this.rules.holds("no_cache_in_batch"))
      return;
    const [amount, type] = [this.#stated(name, when), lookUp(RATES, name)];
    const isMoved = this.moved?.has(`${keyOf({ ...when, region: "" })} ${name}`);
    if (amount || !type)
      return amount && { amount, how: isMoved ? ["it moves with the announced price"] : [] };
    const known = parts(when).filter((part) => this.#stated(name, part));
    const nearest = known.length ? this.rate(name, known[0]) : undefined;
    if (type.group === "fee") return nearest ?? this.rules.value("fee", name);
    const ordinary = type.same_as;
    if (
      ordinary &&
      known.every((part) => `${this.#stated(name, part)}` === `${this.#stated(ordinary, part)}`)
    ) {
      return this.rate(ordinary, when);
    }
    const special = name.startsWith("cache_read") && this.#tieredRead(name, when, known);
    if (special) return special;
    if (!nearest) return this.#unlisted(name, when);
    const stacks = name === "input" || name === "output" || type.group === "unit";
    return stacks
      ? this.#stacked(name, when, known[0], nearest)
      : this.#inProportion(name, when, known[0], nearest);
  }

  /** Apply each remaining condition's own multiple to the nearest stated rate.
   * @param {string} name @param {Condition} when @param {Condition} start @param {Rate} rate */
  #stacked(name, when, start, rate) {
    const base = this.#stated(name, {});
    for (const [field, value] of held(when).filter(([field]) => !(field in start))) {
      const single = { [field]: value };
      const [rule, alone] = [this.multiples.get(keyOf(single)), this.#stated(name, single)];
      if (rule) {
        rate = times(rate, rule.amount, rule.how);
      } else if (isAboveZero(base) && alone) {
        const factor = ratio(alone, base);
        rate = times(rate, factor, [
          `${conditionText(single)} is ${multiple(factor)} and stacks with the rest`,
        ]);
      } else if (isAboveZero(rate.amount)) {
        return;
      }
    }
    return rate;
  }

  /** Move a rate from where it is stated, by as much as input or output moves.
   * @param {string} name @param {Condition} when @param {Condition} start @param {Rate} rate */
  #inProportion(name, when, start, rate) {
    const { side } = RATES[name];
    const [there, here] = [this.rate(side, start), this.rate(side, when)];
    if (!(there && here && isAboveZero(there.amount)))
      return isAboveZero(rate.amount) ? undefined : rate;
    const factor = ratio(here.amount, there.amount);
    return times(rate, factor, [
      ...here.how,
      `${multiple(factor)} its ${conditionText(start)} rate, like ${side}`,
    ]);
  }

  /** @param {string} name @param {Condition} when @param {Condition[]} known */
  #tieredRead(name, when, known) {
    if ((when.tier !== "batch" && when.tier !== "flex") || known.some((part) => part.tier)) return;
    if (when.tier === "batch" && this.rules.holds("batch_has_no_cache_discount")) {
      return this.#same(
        name.replace("cache_read", "input"),
        when,
        "before GPT-5, batch has no cache discount",
      );
    }
    if (this.rules.holds("tiers_keep_read_price")) {
      return this.#same(
        name,
        { ...when, tier: "" },
        `this model keeps the standard read price on ${when.tier}`,
      );
    }
  }

  /** @param {string} name @param {Condition} when @param {string} says */
  #same(name, when, says) {
    const rate = this.rate(name, when);
    return rate && times(rate, ONE, [says]);
  }

  /** Give a rate that the row has under no condition. @param {string} name @param {Condition} when */
  #unlisted(name, when) {
    const rule = this.rules.value("cache", name);
    if (rule) {
      const input = this.rate("input", when);
      return input && times(input, rule.amount, rule.how);
    }
    if (name === "cache_read_audio" && this.#stated("input_audio", {})) {
      const [audio, read, text] = ["input_audio", "cache_read", "input"].map((one) =>
        this.rate(one, when),
      );
      if (!(audio && read && text && isAboveZero(text.amount))) return;
      return times(audio, ratio(read.amount, text.amount), [
        ...read.how,
        "cached audio is assumed to be discounted as text",
      ]);
    }
    const isTheModelsMedium = this.kind && name.endsWith(this.kind);
    const isGeminiInput = !name.startsWith("output") && this.rules.holds("audio_may_cost_as_text");
    const { text_rate } = RATES[name];
    if (text_rate && (isTheModelsMedium || isGeminiInput)) {
      return this.#same(
        text_rate,
        when,
        `none is listed, so it is assumed to be the ${text_rate} rate`,
      );
    }
  }
}
