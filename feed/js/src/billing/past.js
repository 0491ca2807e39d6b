/** Which of a row's prices was in force on a day, and what is uncertain about that. */
import { UnknownRate } from "../errors.js";
import { ONE, isAboveZero, scaled } from "../money.js";
import { lookUp, note } from "../plain.js";
import { RATES } from "../rates.js";
import { keyOf, priceOf, put, ratesAt } from "./price.js";

/** @import { Json, Note, Period, Row } from "../types.js" */

/**
 * There is no `period` for the row's present price. `due` is an announced one whose day has come.
 * @param {import("../feed/feed.js").Feed} feed @param {string} id @param {Row} row @param {string} day
 * @returns {{ period?: Period, due?: Period, assumptions?: Note[], remarks?: Note[] }}
 */
export function inForce(feed, id, row, day) {
  if (day >= feed.header.date) {
    /** @type {Period[]} */
    const scheduled = row.scheduled ?? [];
    const due = scheduled.findLast((one) => (one.from ?? "") <= day);
    const text = `this is the price that ${due?.source} announced for ${id} from ${due?.from}`;
    return due ? { due, remarks: [note("announced", text)] } : {};
  }
  const periods = feed.periods(id);
  const since = lookUp(feed.header.pin?.since, id) ?? "";
  if (!periods.length && day < since)
    throw new UnknownRate(
      `${id} had another price before ${since}, which this pin leaves out; update it with --history`,
    );
  if (!periods.length)
    return {
      assumptions: [
        note("no_history", `this feed has no history for ${id}; its present price is used`),
      ],
    };
  const begun = periods.filter((one) => (one.from ?? "") <= day).length;
  const [period, later] = [periods[Math.max(begun - 1, 0)], periods[begun]];
  const lastSeen = begun && later?.basis === "observed" && later.changed?.old_price_seen;
  return {
    period: period === periods.at(-1) ? undefined : period,
    assumptions: begun
      ? []
      : [
          note(
            "before_history",
            `the history of ${id} begins on ${period.from}; its earliest price is used`,
          ),
        ],
    remarks:
      lastSeen && day > lastSeen
        ? [
            note(
              "near_change",
              `the price of ${id} changed between ${lastSeen} and ${later.from}; the earlier one is used`,
            ),
          ]
        : [],
  };
}

/** Give the evidence for the price in force, which is the row's only for its present one.
 * @param {Json} header @param {string} id @param {Row} row @param {Period} [period] @param {Period} [due]
 * @returns {import("./quote.js").Provenance} */
export function provenanceOf(header, id, row, period, due) {
  const other = due ?? period;
  const basis = due ? "effective" : period ? period.from && period.basis : row.as_of_basis;
  return {
    rowId: id,
    seller: row.seller,
    source: other?.source || row.source,
    status: due ? "announced" : period ? "past" : row.status,
    asOf: other ? other.from : (row.as_of ?? null),
    feedDate: header.date,
    snapshot: header.snapshot ?? null,
    asOfBasis: basis ?? null,
    cites: (!other && row.cites) || null,
    sellerAgreed: (!other && row.seller_agreed) || null,
  };
}

/** Give an announced price in full, and the rates that it does not name. Of those, a fee stays as
 * it is, and the others move by as much as input or output does.
 * @param {Row} row @param {Period} due @returns {[import("./price.js").Price, Set<string>]} */
export function announced(row, due) {
  const [now, price, moved] = [priceOf(row), priceOf(due), new Set()];
  for (const { when, rates } of now.values()) {
    for (const [name, amount] of Object.entries(rates)) {
      const type = lookUp(RATES, name);
      if (!type || ratesAt(price, when)?.[name] || rates[type.same_as]?.eq(amount)) continue;
      const [before, after] = [now, price].map((one) => ratesAt(one, {})?.[type.side]);
      const factor = type.group !== "fee" && after && isAboveZero(before) ? after.div(before) : ONE;
      put(price, when, { [name]: scaled(amount, factor) });
      if (!factor.eq(ONE)) moved.add(`${keyOf({ ...when, region: "" })} ${name}`);
    }
  }
  return [price, moved];
}
