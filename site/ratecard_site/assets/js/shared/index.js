// The index of all offers, in the order that `search_index.py` gives them.
import { lifeOf } from "./age.js";
import { header, load } from "./feed.js";

/** @import { Entry, Json } from "./types.js" */

/** @returns {Promise<Entry[]>} */
export const firstScreen = () => load("site-data/first.json");

/** @type {import("./search.js").Search | undefined} */
let search;

/** @param {Record<string, unknown[]>} columns @returns {Entry[]} */
function entriesOf(columns) {
  /** @type {any[]} */
  const entries = columns.id.map((_, at) => ({ id: `${columns.seller[at]}/${columns.model[at]}` }));
  for (const [key, values] of Object.entries(columns))
    values.forEach((value, at) => value && (entries[at][key] = value));
  return entries;
}

/** Everything that a search needs, which the first screen does not. */
export async function loadSearch() {
  const [index, { Search }] = await Promise.all([
    load("site-data/index.json"),
    import("./search.js"),
  ]);
  return (search ??= new Search(entriesOf(index.columns), index.withheld));
}

/** @param {Entry} entry */
export const hasEnded = ({ status, shutdownOn }) =>
  status === "retired" || lifeOf(shutdownOn) === "ended";

/** Apply the choice made in the Seller field. @param {string} choice @param {Json} record */
export function soldBy(choice, { seller, resale }) {
  if (choice === "*established") return !resale || header.establishedHosts.includes(seller);
  return choice === "*labs" ? !resale : !choice || seller === choice;
}

/** What a comparison starts from. @param {Entry} entry */
export const isUsual = (entry) => soldBy("*established", entry) && !entry.free && !hasEnded(entry);

/** Follow an entry's successors to the first that is still sold.
 * @param {Entry} entry @param {(id: string) => Promise<Entry | undefined>} find
 * @param {unknown[]} passed @returns {Promise<Entry | undefined>} */
export async function liveSuccessor(entry, find, passed = []) {
  const id = entry.routedTo ?? entry.successor;
  const next = id && !passed.includes(id) ? await find(id) : undefined;
  return next && hasEnded(next) ? liveSuccessor(next, find, [...passed, id]) : next;
}
