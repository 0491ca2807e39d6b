// The rows that the home page's filters keep, in the order asked for.
import { lifeOf } from "../shared/age.js";
import { header } from "../shared/feed.js";
import { soldBy } from "../shared/index.js";
import { STATUSES } from "../shared/labels.js";
import { sorted } from "../shared/table.js";

/** @import { Entry } from "../shared/types.js" */

/** @param {string | null} rate */
const amount = (rate) => (rate === null ? null : Number(rate));

/** @type {Record<string, (row: Entry) => string | number | null>} */
const SORT_KEYS = {
  model: (row) => row.model,
  seller: (row) => row.seller,
  input: (row) => amount(row.input),
  output: (row) => amount(row.output),
  cache: (row) => amount(row.cacheRead),
  context: (row) => row.context,
  sellers: (row) => row.sellers,
  status: (row) => STATUSES.indexOf(row.status),
  date: (row) => row.asOf,
};

/** @param {Entry[]} rows @param {Record<string, string>} choices */
export function arrange(rows, { seller, status, retired, kind, context, can, life, sort }) {
  const bit = can ? 1 << header.capabilities.indexOf(can) : 0;
  /** @param {Entry} row */
  const isWanted = (row) =>
    soldBy(seller, row) &&
    (status ? row.status === status : retired || row.status !== "retired") &&
    (!kind || (row.kind ?? "chat") === kind) &&
    (!context || (row.context ?? 0) >= Number(context)) &&
    (!can || row.capabilities & bit) &&
    (!life ||
      (life === "live" ? lifeOf(row.shutdownOn) !== "ended" : lifeOf(row.shutdownOn) === life));
  return sorted(rows.filter(isWanted), sort, new Map(Object.entries(SORT_KEYS)));
}
