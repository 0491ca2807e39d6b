import { UnknownModel } from "../errors.js";
import { readId } from "../identity/logged-ids.js";
import { identify, rowId } from "../identity/names.js";
import { lookUp, note, remember, shown } from "../plain.js";
import { rowRemarks } from "./notes.js";
import { Offer } from "./offer.js";
import { narrowed } from "./options.js";
import { inForce } from "./past.js";
import { priceOf } from "./price.js";
import { resolve } from "./resolve.js";
import { Rules } from "./rules.js";
import { billedTier, label } from "./tiers.js";

/** @import { Json, Row } from "../types.js" */
/** @import { Feed } from "../feed/feed.js" */
/** @typedef {{ model: string, seller?: string | null, region?: string | null }} Alias */
/** @typedef {{ id: string, row: Row, region: string, tier: string, byUnit: boolean }} Match */
/** @typedef {Alias & { tier?: string | null, reportedTier?: string, reportedRegion?: string, day?: string }} Call */

/** The feeds by the token and by the unit, with the user's own prices and aliases laid over them. */
export class Pricer {
  /** @type {Map<string, Match | UnknownModel>} */
  #matches = new Map();
  /** @type {Map<string, Offer>} */
  #offers = new Map();

  /** @param {[Feed, Feed]} feeds @param {Map<string, Row>} own @param {Map<string, Alias>} aliases */
  constructor(feeds, own, aliases) {
    this.feeds = feeds;
    this.own = own;
    this.aliases = aliases;
  }

  /** @param {string} model @param {unknown} seller @param {boolean} byUnit */
  find(model, seller, byUnit) {
    if (typeof model !== "string" || !model.trim())
      return new UnknownModel(`the model must be a name, not ${shown(model)}`);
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
    const {
      period,
      assumptions = [],
      remarks: near = [],
    } = day && row.status !== "registered" ? inForce(feed, id, row, day) : {};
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
    const provenance = {
      rowId: id,
      seller: row.seller,
      source: period?.source || row.source,
      status: period ? "past" : row.status,
      asOf: period ? period.from : (row.as_of ?? null),
      feedDate: feed.header.date,
      snapshot: feed.header.snapshot ?? null,
    };
    const listed = priceOf(period ?? row);
    const [price, unsettled] = match.byUnit ? narrowed(id, listed, options) : [listed, new Map()];
    const rules = new Rules(feed, id, row, day ?? feed.header.date);
    return new Offer(provenance, row, price, tier, region, rules, remarks, assumptions, unsettled);
  }
}
