// The index of all rows, and finding rows in it.

import { load } from "./feed.js";

// "Sonnet 4.5" finds claude-sonnet-4-5.
export const fold = (text) => text.toLowerCase().replace(/[._]/g, "-");
export const termsOf = (text) => fold(text).split(/\s+/).filter(Boolean);

function readEntry(fields, resale) {
  const [seller, model, lab, kind, sellers, asOf, input, output, cacheRead, status, confirmedOn] =
    fields;
  const aliases = fields.slice(11);
  const prefix = resale ? `${seller}/` : "";
  const id = prefix + model;
  const names = [id, model, ...aliases.map((name) => prefix + name)];
  return {
    id,
    seller,
    model,
    kind,
    input,
    output,
    cacheRead,
    status,
    confirmedOn,
    asOf,
    sellers,
    resale,
    names: names.map(fold),
    words: fold([...names, seller, lab, kind].join(" ")),
  };
}

const parts = new Map();
let everything;

async function part(name) {
  const entries = await load(`site-data/${name}.json`);
  if (!parts.has(name)) {
    const rows = entries.map((fields) => readEntry(fields, name === "resale"));
    parts.set(
      name,
      rows.sort((a, b) => standing(b) - standing(a) || b.sellers - a.sellers),
    );
  }
  return parts.get(name);
}

const standing = ({ status }) => (status === "confirmed") - (status === "retired");

/** The labs' own rows: confirmed ones first, then by how many sellers carry the model. */
export const labRows = () => part("labs");

/** The labs' rows, then every other seller's. */
export async function allRows() {
  const [labs, resale] = await Promise.all([labRows(), part("resale")]);
  return (everything ??= labs.concat(resale));
}

/** Keep the rows that hold every word, in their order. */
export function matching(rows, text) {
  return termsOf(text).reduce((kept, term) => kept.filter((row) => row.words.includes(term)), rows);
}

/** Like `matching`, but among labs and among the rest, a row of exactly that name leads. */
export function search(rows, text) {
  const name = termsOf(text).join("-");
  const ranks = [[], [], [], []];
  for (const row of matching(rows, text)) {
    ranks[(row.resale ? 2 : 0) + (row.names.includes(name) ? 0 : 1)].push(row);
  }
  return [].concat(...ranks);
}

export const LABS_ONLY = "*labs";

/** Apply the choice made in the Seller field. */
export const soldBy = (choice, row) =>
  choice === LABS_ONLY ? !row.resale : !choice || row.seller === choice;
