import { IncompleteCost, UnknownRate } from "../errors.js";
import { Decimal, ZERO, isAboveZero, sum } from "../money.js";
import { distinct, lookUp, note } from "../plain.js";
import { RATES, UNIT_RATES } from "../rates.js";
import { TABLES } from "../tables.js";
import { meters, withNote } from "../usage/counts.js";

/** @import { Decimal as Amount, Note, Usage } from "../types.js" */
/** @import { Quote } from "./quote.js" */
/** @typedef {{ name: string, count: number | Amount, rate: Amount, amount: Amount }} Line One addend. */

const MILLIONTH = new Decimal("0.000001");
const ORDER = new Map(Object.keys(RATES).map((name, place) => [name, place]));
/** @type {Record<string, string>} */
const SEARCH_BY_SIZE = {
  low: "web_search_low_per_call",
  medium: "web_search_per_call",
  high: "web_search_high_per_call",
};
// These say that the output is not known, which costs nothing on a model that bills none.
const OF_OUTPUT = ["no_output", "total_only"];

/** Only seconds at an hourly rate may have no exact amount; they get 24 decimal places.
 * @param {string} name @param {number | Amount} count @param {Amount} rate */
function amountOf(name, count, rate) {
  const [product, { per }] = [rate.times(count), RATES[name]];
  return per === 1e6 ? product.times(MILLIONTH) : per === 1 ? product : product.div(per).round(24);
}

/** @param {Quote} quote @param {Usage} usage @param {Record<string, number | Amount>} split */
function addFees(quote, usage, split) {
  const calls = usage.requests ?? 1;
  const isPreview =
    usage.options?.web_search === "preview" &&
    isAboveZero(quote.get("web_search_preview_per_call"));
  let name = isPreview ? "web_search_preview_per_call" : "web_search_per_call";
  let searches = usage.web_searches ?? 0;
  if (!isAboveZero(quote.get("request_per_call"))) {
    if (quote.rules.holds("always_searches")) searches ||= calls;
  } else if (!isAboveZero(quote.get("web_search_low_per_call"))) {
    split.request_per_call = calls;
  } else {
    // Such a row's request fee is its search fee, for a call whose context size is not known.
    const sized = lookUp(SEARCH_BY_SIZE, usage.options?.search_context_size ?? "");
    if (sized) [name, searches] = [sized, searches || calls];
    split.request_per_call = Math.max(0, calls - searches);
  }
  split.web_search_per_call = 0;
  split[name] = searches;
}

/** @param {Quote} quote @param {Usage} usage */
export function itemized(quote, usage) {
  /** @type {Record<string, number | Amount>} */
  const split = meters(usage);
  for (const { name, usage_field } of usage.units ? UNIT_RATES : [])
    split[name] = usage.units?.[usage_field] ?? 0;
  if (quote.hasCallFee || usage.web_searches) addFees(quote, usage, split);
  /** @type {Line[]} */
  const lines = [];
  let total = ZERO;
  for (const name in split) {
    const count = split[name];
    if (!count) continue;
    if (RATES[name].group === "fee" && !quote.get(name)) {
      const text = `${quote.rowId} has no ${name} rate, so ${count} are left out`;
      usage = withNote(usage, note("unpriced_count", text));
      continue;
    }
    const rate = quote.rate(name);
    const amount = amountOf(name, count, rate);
    total = lines.length ? total.plus(amount) : amount;
    lines.push({ name, count, rate, amount });
  }
  return new Cost(total, quote, usage, lines, []);
}

/** @param {Cost[]} parts @param {Quote} quote @param {Usage} usage */
export const joined = (parts, quote, usage) =>
  new Cost(sum(parts.map((part) => part.total)), quote, usage, [], parts);

/** The cost of one call. `total` is exact, in USD. */
export class Cost {
  #lines;
  #parts;

  /** @param {Amount} total @param {Quote} quote @param {Usage} usage @param {Line[]} lines @param {Cost[]} parts */
  constructor(total, quote, usage, lines, parts) {
    this.total = total;
    this.quote = quote;
    this.usage = usage;
    this.#lines = lines;
    this.#parts = parts;
  }

  /** What `total` leaves out; empty if nothing. @returns {Note[]} */
  get missing() {
    if (!this.usage.notes && !this.#parts.length) return this.quote.missing;
    const billsOutput = ["output", "output_audio"].some((name) =>
      isAboveZero(this.quote.get(name)),
    );
    return this.assumptions.filter(
      ({ code }) => TABLES.incomplete.includes(code) && (billsOutput || !OF_OUTPUT.includes(code)),
    );
  }

  /** Give this cost, or throw if it is less than the caller asked for. */
  checked(strict = false, estimate = false) {
    const worded = (/** @type {Note[]} */ notes) => notes.map(({ text }) => text).join(". ");
    if (!estimate && this.missing.length) {
      throw new IncompleteCost(
        `the cost of ${this.rowId} is incomplete: ${worded(this.missing)}. The rest comes to $${this.total}, which \`estimate\` accepts`,
        this,
      );
    }
    if (strict && this.assumptions.length)
      throw new UnknownRate(`strict pricing of ${this.rowId}: ${worded(this.assumptions)}`);
    return this;
  }

  get rowId() {
    return this.quote.rowId;
  }

  get provenance() {
    return this.quote.provenance;
  }

  /** The requests that were billed one by one: just this call, unless it had passes. @returns {Cost[]} */
  get parts() {
    return this.#parts.length ? this.#parts : [this];
  }

  get lines() {
    const place = (/** @type {Line} */ line) => ORDER.get(line.name) ?? 0;
    return this.parts.flatMap((part) => part.#lines.toSorted((a, b) => place(a) - place(b)));
  }

  /** What the response itself says that the call cost. */
  get statedCharge() {
    return this.usage.charge ?? null;
  }

  /** The notes that `strict` turns into an error. @returns {Note[]} */
  get assumptions() {
    const ofParts = this.parts.flatMap(({ quote, usage, lines }) => [
      ...(usage.notes ?? []),
      ...quote.assumptionsFor(lines.map((line) => line.name)),
    ]);
    return distinct([...(this.usage.notes ?? []), ...ofParts]);
  }

  /** @returns {Note[]} */
  get notes() {
    const notes = [
      ...this.assumptions,
      ...(this.usage.remarks ?? []),
      ...this.parts.flatMap((part) => part.quote.notes),
    ];
    // A stated charge is often a float, or rounded to a millionth of a dollar.
    const gap = this.statedCharge?.minus(this.total).abs();
    if (gap?.gt(MILLIONTH) && gap.gt(this.total.times("0.005"))) {
      notes.push(
        note(
          "charge_differs",
          `the response states a charge of ${this.statedCharge}, not ${this.total}`,
        ),
      );
    }
    return distinct(notes);
  }

  toJSON() {
    const { total, provenance, quote, lines, notes, statedCharge } = this;
    return {
      total,
      currency: "USD",
      ...provenance,
      tier: quote.tier,
      region: quote.region,
      lines,
      notes,
      complete: !this.missing.length,
      statedCharge,
    };
  }
}
