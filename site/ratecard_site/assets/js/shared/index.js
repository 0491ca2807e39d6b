// The index of all rows.
import { lifeOf } from "./age.js";
import { load } from "./feed.js";

/** @import { Entry } from "./types.js" */

/** @param {any[]} fields @param {boolean} resale @returns {Entry} */
function readEntry(fields, resale) {
  const [seller, model, lab, kind, sellers, asOf, input, output, cacheRead, status] = fields;
  const [confirmedOn, byUnit, context, capabilities, shutdownOn, ...aliases] = fields.slice(10);
  const id = resale || model.includes("/") ? `${seller}/${model}` : model;
  return {
    id,
    seller,
    model,
    lab,
    kind,
    sellers,
    asOf,
    input,
    output,
    cacheRead,
    status,
    confirmedOn,
    byUnit,
    context,
    capabilities,
    shutdownOn,
    aliases,
    resale,
  };
}

/** @param {Entry} row */
const standing = ({ status, shutdownOn }) =>
  status === "retired" || lifeOf(shutdownOn) === "ended" ? -1 : +(status === "confirmed");

/** @type {Map<string, Entry[]>} */
const parts = new Map();

/** @param {string} name @param {() => Entry[]} make */
function once(name, make) {
  const rows = parts.get(name) ?? make();
  parts.set(name, rows);
  return rows;
}

/** @param {string} name */
async function part(name) {
  /** @type {any[][]} */
  const entries = await load(`site-data/${name}.json`);
  return once(name, () => {
    const ranked = entries
      .map((fields) => readEntry(fields, name === "resale"))
      .map((row) => ({ row, rank: standing(row) * 1e4 + row.sellers }));
    return ranked.sort((a, b) => b.rank - a.rank).map(({ row }) => row);
  });
}

/** The labs' own rows: confirmed ones first, then by how many sellers carry the model. */
export const labRows = () => part("labs");

/** The labs' rows, then every other seller's. */
export async function allRows() {
  const [labs, resale] = await Promise.all([labRows(), part("resale")]);
  return once("all", () => labs.concat(resale));
}

export const LABS_ONLY = "*labs";

/** Apply the choice made in the Seller field. @param {string} choice @param {{ seller: string, resale: boolean }} row */
export const soldBy = (choice, row) =>
  choice === LABS_ONLY ? !row.resale : !choice || row.seller === choice;

/** Everything that a search needs, which the first screen does not. */
export async function loadSearch() {
  const [rows, { searchIn }] = await Promise.all([allRows(), import("./search.js")]);
  return searchIn(rows);
}
