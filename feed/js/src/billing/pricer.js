import { UnknownModel } from "../errors.js";
import { readId } from "../identity/logged-ids.js";
import { identify, rowId } from "../identity/names.js";
import { lookUp, note, remember, described } from "../plain.js";
import { rowRemarks } from "./notes.js";
import { Offer } from "./offer.js";
import { narrowed } from "./options.js";
import { announced, inForce, provenanceOf } from "./past.js";
import { priceOf } from "./price.js";
import { resolve } from "./resolve.js";
import { Rules } from "./rules.js";
import { billedTier, label } from "./tiers.js";

/** @import { Json, Row } from "../types.js" */
/** @import { Feed } from "../feed/feed.js" */
/** @typedef {{ model: string, seller?: string | null, region?: string | null }} Alias */
/** @typedef {{ id: string, row: Row, region: string, tier: string, byUnit: boolean }} Match */
/** @typedef {Alias & { tier?: string | null, reportedTier?: string, reportedRegion?: string, day?: string }} Call */

// No model is taken to hold less, since the facts may leave out a longer window that is in beta.
const LONGEST_USUAL = 1_050_000;
const IN_REGION = note(
  "region_assumed",
  "the global price is used, but Bedrock runs an id with no profile in one region, which costs more: give the region",
);

/** Tell a Bedrock id such as `anthropic.claude-…` on a row whose regions cost more.
 * @param {string} model @param {Row} row */
const isInRegion = (model, row) =>
  row.seller === "bedrock" &&
  /[a-z]\.[a-z]/.test(model) &&
  row.variants?.some(
    (one) =>
      one.region === "regional" &&
      !one.tier &&
      !one.above_tokens &&
      one.rates.input !== row.rates.input,
  );

/** The feeds by the token and by the unit, with the user's own prices and aliases laid over them. */
export class Pricer {
  /** @type {Map<string, Match | UnknownModel>} */
  #matches = new Map();
  /** @type {Map<string, Offer>} */
  #offers = new Map();
  #today = 0;

  /** @param {[Feed, Feed]} feeds @param {Map<string, Row>} own @param {Map<string, Alias>} aliases */
  constructor(feeds, own, aliases) {
    this.feeds = feeds;
    this.own = own;
    this.aliases = aliases;
  }

  /** @param {string} model @param {unknown} seller @param {boolean} byUnit */
  find(model, seller, byUnit) {
    if (typeof model !== "string" || !model.trim())
      return new UnknownModel(`the model must be a name, not ${described(model)}`);
    const key = `${byUnit}\n${label(seller, "seller")}\n${model}`;
    try {
      return (
        this.#matches.get(key) ??
        remember(this.#matches, key, this.#match(model, label(seller, "seller"), byUnit))
      );
    } catch (error) {
      if (error instanceof UnknownModel) return remember(this.#matches, key, error);
      throw error;
    }
  }

  /** @param {string} model @param {unknown} seller @returns {Match | undefined} */
  either(model, seller) {
    const found = [false, true].map((byUnit) => this.find(model, seller, byUnit));
    return found.flatMap((match) => (match instanceof UnknownModel ? [] : [match]))[0];
  }

  /** Tell whether a prompt is longer than the model takes, and so is a sum of prompts.
   * @param {string} id @param {number} size */
  isTooLong(id, size) {
    return size > Math.max(LONGEST_USUAL, lookUp(this.feeds[0].facts, id)?.context_tokens ?? 0);
  }

  /** A price by the token goes first. @param {string} model @param {unknown} seller */
  match(model, seller) {
    const byToken = this.find(model, seller, false);
    if (!(byToken instanceof UnknownModel)) return byToken;
    const byUnit = this.find(model, seller, true);
    if (byUnit instanceof UnknownModel)
      throw new UnknownModel(byToken.message, byToken.suggestions);
    return byUnit;
  }

  /** @param {string} model @param {string} seller @param {boolean} byUnit @returns {Match} */
  #match(model, seller, byUnit) {
    const [feed, other] = byUnit ? this.feeds.toReversed() : this.feeds;
    const own = new Map([...this.own].filter(([, row]) => "input" in row.rates !== byUnit));
    const alias = own.has(model) ? undefined : this.aliases.get(model);
    const region = label(alias?.region, "region");
    if (alias) {
      model = alias.model;
      seller = label(alias.seller, "seller") || (model.includes("/") ? "" : seller);
    }
    const row = own.get(model) ?? feed.row(model);
    if (row && (!seller || seller === row.seller))
      return { id: model, row, region, tier: "", byUnit };
    if (!seller && !model.includes("/") && other.row(model))
      throw new UnknownModel(`${model} is billed in another way`);
    const wire = resolve(feed, own, model, seller, other);
    return {
      id: wire.id,
      row: own.get(wire.id) ?? feed.rows[wire.id],
      region: region || wire.region,
      tier: wire.tier,
      byUnit,
    };
  }

  /** A dated snapshot can end before its row does, and then has facts of its own.
   * @param {string} model @param {Match} match @returns {Json} */
  factRow(model, { id, row }) {
    const { facts } = this.feeds[0];
    if (model === id || !row.aliases) return lookUp(facts, id) ?? {};
    const spelledId = (/** @type {string} */ name) =>
      rowId(row.seller, identify(row.seller, name).spelling);
    const line = spelledId(readId(this.aliases.get(model)?.model ?? model).spelled);
    return (
      (row.aliases.map(spelledId).includes(line) && lookUp(facts, line)) || lookUp(facts, id) || {}
    );
  }

  /** @param {Call} call */
  offer(call) {
    const { model, seller, tier, region, reportedTier, reportedRegion, day } = call;
    const today = Math.floor(Date.now() / 86_400_000);
    if (today !== this.#today) [this.#today, this.#offers] = [today, new Map()];
    const isBare = !(seller || tier || region || reportedTier || reportedRegion || day);
    const key = isBare
      ? model
      : JSON.stringify([model, seller, tier, region, reportedTier, reportedRegion, day]);
    return (
      this.#offers.get(key) ??
      remember(this.#offers, key, this.offerOf(call, this.match(model, seller), {}))
    );
  }

  /** @param {Call} call @param {Match} match @param {Record<string, string>} options */
  offerOf(call, match, options) {
    const { id, row } = match;
    const [feed, day] = [this.feeds[+match.byUnit], call.day];
    const [tier, remarks] = billedTier(label(call.tier, "tier") || match.tier, call.reportedTier);
    const [asked, reported] = [
      [label(call.region, "region"), match.region],
      label(call.reportedRegion, "region"),
    ];
    // A cloud's endpoint decides, whatever inference_geo says.
    const regions = row.seller === "anthropic" ? [reported, ...asked] : [...asked, reported];
    const region = regions.find((name) => name && name !== "not_available") ?? "";
    // A clock may be slow.
    const on = day ?? [new Date().toISOString().slice(0, 10), feed.header.date].sort()[1];
    const {
      period,
      due,
      assumptions = [],
      remarks: near = [],
    } = row.status === "registered" ? {} : inForce(feed, id, row, on);
    remarks.push(...near);
    const facts = day ? this.factRow(call.model, match) : {};
    if (day && facts.shutdown_on <= day) {
      const routed = facts.routed_to ? `; calls are routed to ${facts.routed_to}` : "";
      remarks.push(
        note(
          "after_shutdown",
          `${call.model} was shut down on ${facts.shutdown_on}, before this call${routed}`,
        ),
      );
    }
    remarks.push(...rowRemarks(id, row, !!period));
    if (!region && isInRegion(call.model, row)) assumptions.push(IN_REGION);
    const provenance = provenanceOf(feed.header, id, row, period, due);
    const [listed, moved] = due ? announced(row, due) : [priceOf(period ?? row)];
    const [price, unsettled] = match.byUnit ? narrowed(id, listed, options) : [listed, new Map()];
    const rules = new Rules(feed, id, row, on);
    return new Offer(
      provenance,
      row,
      price,
      tier,
      region,
      rules,
      remarks,
      assumptions,
      unsettled,
      moved,
    );
  }
}
