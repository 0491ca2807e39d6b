/** What a user should know about a row before trusting its price. */
import { note } from "../plain.js";

/** @import { Json, Row } from "../types.js" */

/** @param {string} id @param {Row} row @param {boolean} isPast */
export function rowRemarks(id, row, isPast) {
  const amounts = Object.values(row.rates);
  const others = (row.dissent ?? []).filter(
    (/** @type {Json} */ one) => !("outdated" in one || "settled" in one),
  );
  const present = {
    registered:
      row.status === "registered" &&
      "has a price set by registerModelPrice, which outranks the feed",
    free:
      amounts.length &&
      amounts.every((amount) => amount === "0") &&
      `is free, according to ${row.source}`,
    held: row.held && `is held since ${row.held.since}: ${row.held.reason}. The old price stands`,
    disputed:
      row.status === "disputed" &&
      `is disputed by ${others.map((/** @type {Json} */ one) => one.source).join(", ") || "another source"}`,
    retired:
      row.status === "retired" && "is retired: no source lists it, and this is its last price",
  };
  const negotiated =
    row.negotiated && "has a negotiated price, which its pin worked out from the list price";
  const resale = row.resale && `is a resale price, set by ${row.seller} and not by the lab`;
  return Object.entries({ ...(isPast ? {} : present), negotiated, resale }).flatMap(
    ([code, text]) => (text ? [note(code, `${id} ${text}`)] : []),
  );
}
