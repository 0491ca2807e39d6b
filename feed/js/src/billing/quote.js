import { UnknownRate } from "../errors.js";
import { isAboveZero } from "../money.js";
import { note } from "../plain.js";
import { RATES, UNIT_RATES } from "../rates.js";
import { TABLES } from "../tables.js";
import { conditionText } from "./price.js";

/** @import { Condition, Decimal, Note } from "../types.js" */
/**
 * @typedef {object} Provenance Where a price came from.
 * @property {string} rowId
 * @property {string} seller
 * @property {string} source
 * @property {string} status The row's; or `registered`, `past` or `announced`.
 * @property {string | null} asOf
 * @property {string} feedDate
 * @property {string | null} snapshot
 * @property {string | null} asOfBasis `effective`, `published`, `observed` or `entry`.
 * @property {string | null} cites The seller's page that an aggregator names for this price.
 * @property {{ source: string, on: string } | null} sellerAgreed When the seller last gave it, on a row that is not `confirmed`.
 */

/** The rates of one model under one set of conditions, in USD per million tokens or as named. */
export class Quote {
  /** @type {Map<string, import("./derive.js").Rate | undefined>} */
  #found = new Map();
  #deriver;
  #when;
  #assumptions;
  #unsettled;

  /**
   * @param {Provenance} provenance @param {Condition} when
   * @param {import("./derive.js").Deriver} deriver @param {Note[]} remarks @param {Note[]} assumptions
   * @param {Map<string, string>} unsettled Why each rate that depends on a missing option is unknown.
   */
  constructor(provenance, when, deriver, remarks, assumptions, unsettled) {
    this.provenance = provenance;
    this.rowId = provenance.rowId;
    this.tier = when.tier || "standard";
    this.region = when.region || null;
    this.aboveTokens = when.above_tokens ?? 0;
    this.offPeak = !!when.windows;
    this.notes = [...assumptions, ...remarks];
    this.rules = deriver.rules;
    this.#deriver = deriver;
    this.#when = when;
    this.#assumptions = assumptions;
    this.#unsettled = unsettled;
    this.missing = assumptions.filter(({ code }) => TABLES.incomplete.includes(code));
    this.hasCallFee = !!this.get("request_per_call") || this.rules.holds("always_searches");
  }

  /** @param {string} name */
  #find(name) {
    if (!this.#found.has(name)) {
      this.#found.set(
        name,
        this.#unsettled.has(name) ? undefined : this.#deriver.rate(name, this.#when),
      );
    }
    return this.#found.get(name);
  }

  /** @param {string} name */
  get(name) {
    return this.#find(name)?.amount;
  }

  /** Give one rate, or throw UnknownRate. @param {string} name @returns {Decimal} */
  rate(name) {
    const amount = this.get(name);
    if (amount) return amount;
    const units = UNIT_RATES.filter(
      (unit) => isAboveZero(this.get(unit.name)) || this.#unsettled.has(unit.name),
    );
    const why = units.length
      ? `it is billed by ${units.map((unit) => unit.usage_field).join(" or ")}`
      : conditionText(this.#when);
    throw new UnknownRate(
      this.#unsettled.get(name) ?? `${this.rowId} has no ${name} rate (${why})`,
    );
  }

  /** Every rate that is stated or can be derived. @returns {Record<string, Decimal>} */
  get rates() {
    const names = Object.keys(RATES).filter((name) => this.get(name));
    return Object.fromEntries(
      (names.length ? names : [...this.#unsettled.keys()]).map((name) => [name, this.rate(name)]),
    );
  }

  /** For each rate that no source states, how it was worked out. @returns {Record<string, string>} */
  get derived() {
    return Object.fromEntries(
      Object.keys(RATES).flatMap((name) => this.#derivation(name).map(({ text }) => [name, text])),
    );
  }

  /** @param {string} name */
  #derivation(name) {
    const found = this.#find(name);
    return found?.how.length
      ? [note("derived_rate", `${name} rate ${found.amount} is derived: ${found.how.join("; ")}`)]
      : [];
  }

  /** List what billing these rates takes for granted. @param {string[]} names */
  assumptionsFor(names) {
    return [...names.flatMap((name) => this.#derivation(name)), ...this.#assumptions];
  }
}
