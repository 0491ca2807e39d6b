/** The billing rules that hold for one row on one day. A rate that a source states always wins. */
import { Decimal } from "../money.js";
import { lookUp, whole } from "../plain.js";
import { TABLES } from "../tables.js";

/** @import { Json, Row } from "../types.js" */

/** @param {Row} row */
const threshold = (row) =>
  Math.min(...(row.variants ?? []).map((one) => one.above_tokens || Infinity));

/** Give the threshold that a host's row lacks, if its price is the lab's or a multiple of it.
 * @param {Row} row @param {Row | undefined} labs */
function labsThreshold(row, labs) {
  if (!labs || !row.resale || ["aws", "azure"].includes(row.source)) return;
  const ours = new Decimal(row.rates.input ?? 0).times(labs.rates.output ?? 0);
  const theirs = new Decimal(labs.rates.input ?? 0).times(row.rates.output ?? 0);
  const isLacking = threshold(row) === Infinity && threshold(labs) < Infinity;
  return isLacking && ours.minus(theirs).abs().times(50).lt(ours) ? threshold(labs) : undefined;
}

export class Rules {
  /** @type {Map<string, Json>} */
  #inForce = new Map();

  /** An older feed has no rules, and gets those of this release.
   * @param {import("../feed/feed.js").Feed} feed @param {string} id @param {Row} row @param {string} day */
  constructor(feed, id, row, day) {
    const published = feed.row(id) && feed.rules;
    /** @type {Json[]} */
    const sets = published
      ? [...(lookUp(published.models, id) ?? []), ...published.default].map(
          (name) => published.sets[name],
        )
      : Object.values(TABLES.rule_sets).filter(
          (set) => (set.sellers?.includes(row.seller) ?? true) && whole(set.models).test(row.model),
        );
    const size = !published && labsThreshold(row, feed.row(row.model));
    if (size) sets.push({ rules: [{ kind: "threshold", subject: "long_context", value: size }] });
    // Of two rules on one subject, the one in the earlier set counts.
    for (const rule of sets.flatMap((set) => set.rules).reverse()) {
      if ((rule.from ?? "") <= day && day < (rule.until ?? "9999"))
        this.#inForce.set(`${rule.kind} ${rule.subject}`, rule);
    }
    /** The cache's lifetimes, and the block in which reads are counted. @type {Json} */
    this.cacheTerms = sets.find((set) => set.cache)?.cache;
  }

  /** @param {string} kind @param {string} subject */
  value(kind, subject) {
    const rule = this.#inForce.get(`${kind} ${subject}`);
    return rule && { amount: new Decimal(rule.value), how: [/** @type {string} */ (rule.says)] };
  }

  /** @param {string} flag */
  holds(flag) {
    return this.#inForce.has(`flag ${flag}`);
  }
}
