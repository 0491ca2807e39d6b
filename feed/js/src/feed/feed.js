import { lookUp } from "../plain.js";

/** @import { Json, Period, Priced, Row } from "../types.js" */

/** One table of prices, by the token or by the unit, with what stands beside it. */
export class Feed {
  /** @type {Map<string, string[]> | undefined} */
  #index;
  /** @type {boolean | undefined} */
  #isPartial;
  /** Of a table of unit prices, the one by the token. @type {Feed} */
  tokens = this;

  /**
   * @param {Json} header
   * @param {Record<string, Row>} rows
   * @param {Record<string, Period[]>} history
   * @param {Record<string, Json>} facts
   * @param {Json | undefined} rules
   */
  constructor(header, rows, history, facts, rules) {
    this.header = header;
    this.rows = rows;
    this.history = history;
    this.facts = facts;
    this.rules = rules;
  }

  /** @param {string} id */
  row(id) {
    return lookUp(this.rows, id);
  }

  /** Give a row's periods, or none if they end at another price and so are another feed's.
   * @param {string} id */
  periods(id) {
    const periods = lookUp(this.history, id) ?? [];
    const [last, row] = [periods.at(-1), this.row(id)];
    return last && row && mark(last) === mark(row) ? periods : [];
  }

  /** Tell a pin, one seller's feed or the labs' from a feed that has every seller's rows. */
  get isPartial() {
    const { header, rows } = this.tokens;
    return (this.#isPartial ??=
      (header.pin && header.pin.subset !== false) ||
      new Set(Object.values(rows).map((row) => row.seller)).size === 1 ||
      !Object.keys(rows).some((id) => id.includes("/")));
  }

  /** Give the ids of the rows that have this model or alias. @param {string} name */
  idsNamed(name) {
    if (!this.#index) {
      this.#index = new Map();
      for (const [id, row] of Object.entries(this.rows)) {
        for (const known of [row.model, ...(row.aliases ?? [])].map((one) => one.toLowerCase())) {
          this.#index.set(known, [...(this.#index.get(known) ?? []), id]);
        }
      }
    }
    return this.#index.get(name) ?? [];
  }
}

/** Where every price depends on an option, the variants are all there is to compare.
 * @param {Priced} priced */
function mark({ rates, variants = [] }) {
  const holders = Object.keys(rates).length ? [{ rates }] : variants;
  return JSON.stringify(holders.map((holder) => Object.entries(holder.rates).sort()));
}
