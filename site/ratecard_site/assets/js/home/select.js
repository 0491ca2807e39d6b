// The rows that the home page's filters keep, in the order asked for.

import { STATUSES } from "../shared/labels.js";
import { matching, search, soldBy } from "../shared/search.js";

const amount = (rate) => (rate === null ? null : Number(rate));
const SORT_KEYS = new Map([
  ["model", (row) => row.model],
  ["seller", (row) => row.seller],
  ["input", (row) => amount(row.input)],
  ["output", (row) => amount(row.output)],
  ["cache", (row) => amount(row.cacheRead)],
  ["sellers", (row) => row.sellers],
  ["status", (row) => STATUSES.indexOf(row.status)],
  ["date", (row) => row.asOf],
]);

let last = {};

export function select(rows, { q, ...choices }) {
  // Typing changes the words alone, so the filtered and sorted rows are kept between keys.
  const key = JSON.stringify(choices);
  if (last.rows !== rows || last.key !== key) last = { rows, key, kept: arrange(rows, choices) };
  return (choices.sort ? matching : search)(last.kept, q);
}

function arrange(rows, { seller, status, retired, sort }) {
  const kept = rows.filter(
    (row) =>
      soldBy(seller, row) && (status ? row.status === status : retired || row.status !== "retired"),
  );
  return sorted(kept, sort);
}

/** A leading minus reverses the order. An unknown value is last either way: it is not cheap. */
function sorted(rows, sort) {
  const keyOf = SORT_KEYS.get(sort.replace(/^-/, ""));
  if (!keyOf) return rows;
  const direction = sort.startsWith("-") ? -1 : 1;
  const keyed = rows.map((row) => ({ key: keyOf(row), row }));
  const known = keyed.filter(({ key }) => key !== null);
  known.sort((a, b) => direction * ((a.key > b.key) - (a.key < b.key)));
  return known.concat(keyed.filter(({ key }) => key === null)).map(({ row }) => row);
}
