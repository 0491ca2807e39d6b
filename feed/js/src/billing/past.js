/** Which of a row's prices was in force on a day, and what is uncertain about that. */
import { note } from "../plain.js";

/** @import { Json, Note, Period, Row } from "../types.js" */

/**
 * There is no `period` for the row's present price.
 * @param {import("../feed/feed.js").Feed} feed @param {string} id @param {Row} row @param {string} day
 * @returns {{ period?: Period, assumptions?: Note[], remarks?: Note[] }}
 */
export function inForce(feed, id, row, day) {
  if (day >= feed.header.date) {
    /** @type {Json[]} */
    const due = (row.scheduled ?? []).filter((/** @type {Json} */ one) => one.from <= day);
    const text = "which no capture has shown in force; the present price is used";
    return {
      assumptions: due.map((one) =>
        note("announced", `${one.source} announced a price from ${one.from}, ${text}`),
      ),
    };
  }
  const periods = feed.periods(id);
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
