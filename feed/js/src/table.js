import { bill } from "./billing/bill.js";
import { readOptions } from "./billing/options.js";
import { ownRow } from "./billing/own-prices.js";
import { Pricer } from "./billing/pricer.js";
import { loadFeeds } from "./feed/load.js";
import { readMoment } from "./times.js";
import { normalizeUsage } from "./usage/normalize.js";

/** @import { Conditions, Json, Variant } from "./types.js" */
/**
 * @typedef {object} Facts A model's facts at one seller. Each is null where no source states it.
 * @property {string} rowId
 * @property {number | null} contextTokens
 * @property {number | null} maxInputTokens
 * @property {number | null} maxOutputTokens
 * @property {number | null} cacheMinTokens
 * @property {string[] | null} inputModalities
 * @property {string[] | null} outputModalities
 * @property {Record<string, boolean> | null} capabilities
 * @property {string | null} releasedOn
 * @property {string | null} shutdownOn
 * @property {string | null} successor
 * @property {string | null} routedTo
 * @property {Record<string, string>} sources The source of each fact that is known.
 */

const FACTS =
  "context_tokens max_input_tokens max_output_tokens cache_min_tokens input_modalities output_modalities capabilities released_on shutdown_on successor routed_to".split(
    " ",
  );
const STALE_AFTER_DAYS = 45;
/** @type {[undefined, null]} */
const UNDATED = [undefined, null];

/** Prices from one feed. */
export class PriceTable {
  #pricer;

  /** Use `PriceTable.load`. @param {Pricer} pricer */
  constructor(pricer) {
    this.#pricer = pricer;
  }

  /**
   * Read a feed or a pin from a URL, a file or parsed JSON, or throw FeedError.
   * @param {string | URL | Json} source @param {import("./feed/load.js").Limits} [limits]
   */
  static async load(source, limits = {}) {
    return new PriceTable(new Pricer(await loadFeeds(source, limits), new Map(), new Map()));
  }

  /** The feed's top-level fields. */
  get header() {
    return this.#pricer.feeds[0].header;
  }

  /** @returns {string} */
  get date() {
    return this.header.date;
  }

  get isStale() {
    return Date.now() - Date.parse(this.date) >= (STALE_AFTER_DAYS + 1) * 86_400_000;
  }

  /** The rows by id, as published. Do not change them. */
  get rows() {
    return this.#pricer.feeds[0].rows;
  }

  /** The rows priced by the image, second, character, page or query. */
  get unitRows() {
    return this.#pricer.feeds[1].rows;
  }

  /** Give the id of the row that prices `model`. @param {string} model @param {Pick<Conditions, "seller">} [conditions] */
  resolve(model, { seller } = {}) {
    return this.#pricer.match(model, seller).id;
  }

  /** Give a model's periods, oldest first. @param {string} model @param {Pick<Conditions, "seller">} [conditions] */
  history(model, { seller } = {}) {
    const { id, byUnit } = this.#pricer.match(model, seller);
    return this.#pricer.feeds[+byUnit].periods(id);
  }

  /** Give the rates that a call under these conditions would pay.
   * @param {string} model @param {Conditions & { promptTokens?: number }} [conditions] */
  quote(model, { seller, tier, region, at, options, promptTokens = 0 } = {}) {
    const [day, moment] = at == null ? UNDATED : readMoment(at);
    const [call, match] = [{ model, seller, tier, region, day }, this.#pricer.match(model, seller)];
    if (match.byUnit) return this.#pricer.offerOf(call, match, readOptions(options ?? {})).usual;
    return this.#pricer.offer(call).quote(promptTokens, moment);
  }

  /** Price one call. Throws IncompleteCost if something billable is left out, unless `estimate` is set.
   * @param {string} model @param {unknown} usage A provider's usage or whole response, or plain counts.
   * @param {Conditions & { strict?: boolean, estimate?: boolean }} [conditions] */
  cost(model, usage, { seller, tier, region, at, options, strict, estimate } = {}) {
    const used = normalizeUsage(usage, model);
    const [day, moment] = at == null ? UNDATED : readMoment(at);
    const call = {
      model,
      seller,
      tier,
      region,
      reportedTier: used.tier,
      reportedRegion: used.region,
      day,
    };
    return bill(this.#pricer, call, used, moment, options).checked(strict, estimate);
  }

  /** @param {string} model @param {Pick<Conditions, "seller">} [conditions] @returns {Facts} */
  facts(model, { seller } = {}) {
    const match = this.#pricer.match(model, seller);
    const line = this.#pricer.factRow(model, match);
    /** @type {Json} */
    const facts = { rowId: match.id, sources: {} };
    for (const name of FACTS) {
      const own = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
      facts[own] = line[name] ?? null;
      if (name in line) facts.sources[own] = line.sources?.[name] ?? line.source;
    }
    return /** @type {Facts} */ (facts);
  }

  /** Set a price, by the million tokens or by the unit, that outranks the feed on every date.
   * @param {string} model @param {Record<string, string | number | Variant[]>} price Rates by name, and `variants`. */
  registerModelPrice(model, price) {
    const { feeds, own, aliases } = this.#pricer;
    const listed = this.#pricer.either(model, null)?.row;
    this.#pricer = new Pricer(feeds, own.set(model, ownRow(model, price, listed)), aliases);
  }

  /** Price `name`, such as a deployment's, as `model`.
   * @param {string} name @param {string} model @param {Pick<Conditions, "seller" | "region">} [conditions] */
  registerAlias(name, model, { seller, region } = {}) {
    const { feeds, own, aliases } = this.#pricer;
    const target = aliases.get(model);
    const alias = {
      model: target?.model ?? model,
      seller: seller ?? target?.seller,
      region: region ?? target?.region,
    };
    this.resolve(alias.model, alias);
    this.#pricer = new Pricer(feeds, own, aliases.set(name, alias));
  }
}
