import { UnknownRate, UnknownTier } from "../errors.js";
import { isRegion, widening } from "../identity/regions.js";
import { lookUp, note, remember, shown } from "../plain.js";
import { Deriver } from "./derive.js";
import { keyOf, put, ratesAt } from "./price.js";
import { Quote } from "./quote.js";

/** @import { Hours, Note, Row } from "../types.js" */
/** @import { Price } from "./price.js" */

const LONG_ELSEWHERE = note(
  "long_context_unpriced",
  "so long a prompt may cost more: a long-context price is listed only for another tier or region, or by the model's lab",
);
const PEAK = note(
  "peak_assumed",
  "peak rates are used; give the time of the call for off-peak ones",
);

/** @template {"tier" | "region" | "above_tokens"} Field @param {Price} price @param {Field} field */
const listed = (price, field) => [
  ...new Set([...price.values()].flatMap(({ when }) => when[field] || [])),
];

/** One row's price on one day, tier and region. The prompt's size and the hour pick the quote. */
export class Offer {
  /** @type {Map<string, import("./derive.js").Rate>} */
  #multiples = new Map();
  /** @type {Map<string, Quote>} */
  #quotes = new Map();
  #region = "";

  /**
   * @param {import("./quote.js").Provenance} provenance @param {Row} row @param {Price} price
   * @param {string} tier @param {string} region @param {import("./rules.js").Rules} rules
   * @param {Note[]} remarks @param {Note[]} assumptions @param {Map<string, string>} unsettled
   * @param {Set<string>} [moved]
   */
  constructor(provenance, row, price, tier, region, rules, remarks, assumptions, unsettled, moved) {
    this.provenance = provenance;
    this.rules = rules;
    this.remarks = [...remarks];
    this.assumptions = [...assumptions];
    this.unsettled = unsettled;
    this.tier = this.#chooseTier(price, tier);
    const narrowed = this.#narrow(price, region, row.base_region ?? "");
    this.deriver = new Deriver(narrowed, rules, row.kind ?? "", this.#multiples, moved);
    const sizes = listed(price, "above_tokens").map(Number);
    const labs = provenance.status !== "registered" && rules.value("threshold", "long_context");
    this.anyThreshold = sizes.length || !labs ? Math.min(...sizes) : labs.amount.toNumber();
    this.thresholds = listed(narrowed, "above_tokens")
      .map(Number)
      .sort((a, b) => b - a);
    this.windows = [...narrowed.values()].flatMap(({ when }) =>
      when.windows?.length ? [when.windows] : [],
    );
    this.usual = this.#quoteAt(0, null);
  }

  /** @param {Price} price @param {string} tier @returns {string} */
  #chooseTier(price, tier) {
    if (tier === "standard") return "";
    const tiers = listed(price, "tier");
    if (tiers.includes(tier)) return tier;
    const twin = lookUp({ fast: "priority", priority: "fast" }, tier);
    if (twin && tiers.includes(twin) && this.rules.holds("fast_is_priority")) return twin;
    const rule = this.rules.value("tier", tier);
    if (rule) {
      this.#multiples.set(keyOf({ tier }), rule);
      return tier;
    }
    if (this.unsettled.size) throw new UnknownRate([...this.unsettled.values()][0]);
    throw new UnknownTier(
      `${this.provenance.rowId} has no price on the tier ${shown(tier)}. It has ${["standard", ...tiers.sort()].join(", ")}`,
    );
  }

  /** Keep this tier's variants, with the regions that stand for `region` merged into it.
   * @param {Price} whole @param {string} region @param {string} baseRegion @returns {Price} */
  #narrow(whole, region, baseRegion) {
    const price = new Map(
      [...whole].filter(([, { when }]) => !when.tier || when.tier === this.tier),
    );
    const narrowed = new Map([...price].filter(([, { when }]) => !when.region));
    for (const { when, rates } of price.values()) {
      const everywhere = { ...when, region: "" };
      if (baseRegion && when.region === baseRegion && !ratesAt(narrowed, everywhere))
        put(narrowed, everywhere, rates);
    }
    if (!region || region === "global") {
      if (baseRegion)
        this.remarks.push(
          note("regional_base", `no global price is known; this is the price in ${baseRegion}`),
        );
      return narrowed;
    }
    const regions = listed(price, "region").map(String).sort();
    if (!regions.includes(region) && !isRegion(region)) {
      throw new UnknownRate(
        `unknown region ${shown(region)}. ${this.provenance.rowId} is priced in ${["global", ...regions].join(", ")}`,
      );
    }
    const inputIn = (/** @type {string} */ name) => String(ratesAt(price, { region: name })?.input);
    const chain = widening(region);
    // A geography with no price of its own costs what its cloud regions do, if they agree.
    const inside = regions.filter(
      (name) => !chain.includes(name) && widening(name).slice(1).includes(region),
    );
    if (new Set(inside.map(inputIn)).size === 1) chain.push(...inside);
    const standing = chain.filter(
      (name) =>
        ratesAt(price, { region: name }) || ratesAt(price, { region: name, tier: this.tier }),
    );
    this.#region = standing[0] ?? "";
    for (const name of standing.filter((one) => inputIn(one) === inputIn(standing[0])).reverse()) {
      for (const { when, rates } of price.values()) {
        if (when.region === name) put(narrowed, { ...when, region: this.#region }, rates);
      }
    }
    if (!standing.length && !(baseRegion && widening(baseRegion).includes(region)))
      this.#applyRegionRule(chain, baseRegion);
    return narrowed;
  }

  /** @param {string[]} chain @param {string} baseRegion */
  #applyRegionRule(chain, baseRegion) {
    const rule = !baseRegion && chain.map((name) => this.rules.value("region", name)).find(Boolean);
    if (rule) {
      this.#region = chain[0];
      this.#multiples.set(keyOf({ region: chain[0] }), rule);
    } else {
      const used = baseRegion ? `price in ${baseRegion}` : "base price";
      this.assumptions.push(
        note("region_unpriced", `no price is listed for region ${chain[0]}; the ${used} is used`),
      );
    }
  }

  /** @param {number} promptTokens @param {Date | null} moment */
  quote(promptTokens, moment) {
    const isUsual = promptTokens <= this.anyThreshold && !(moment && this.windows.length);
    return isUsual ? this.usual : this.#quoteAt(promptTokens, moment);
  }

  /** @param {number} promptTokens @param {Date | null} moment @returns {Quote} */
  #quoteAt(promptTokens, moment) {
    const above = this.thresholds.find((size) => size < promptTokens) ?? 0;
    const isLongElsewhere = promptTokens > this.anyThreshold && !this.thresholds.length;
    const isPeakAssumed = !moment && this.windows.length > 0;
    const timed = moment ? this.windows.findIndex((windows) => covers(windows, moment)) : -1;
    const key = `${above} ${isLongElsewhere} ${isPeakAssumed} ${timed}`;
    const assumptions = [
      ...this.assumptions,
      ...(isLongElsewhere ? [LONG_ELSEWHERE] : []),
      ...(isPeakAssumed ? [PEAK] : []),
    ];
    const when = {
      region: this.#region,
      tier: this.tier,
      above_tokens: above,
      windows: this.windows[timed],
    };
    return (
      this.#quotes.get(key) ??
      remember(
        this.#quotes,
        key,
        new Quote(this.provenance, when, this.deriver, this.remarks, assumptions, this.unsettled),
      )
    );
  }
}

/** @param {Hours[]} windows @param {Date} moment */
function covers(windows, moment) {
  const clock = moment.toISOString().slice(11, 16);
  const spans = windows.flatMap(({ days, hours }) =>
    days.includes(moment.getUTCDay() || 7) ? hours : [],
  );
  return spans.some((span) => {
    const [start, end] = span.split("-");
    return start < end ? start <= clock && clock < end : !(end <= clock && clock < start);
  });
}
