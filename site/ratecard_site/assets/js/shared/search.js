// Finding rows. An id means what it means to the client; anything else is matched by its words.
import { resolve } from "ratecard/billing/resolve.js";
import { UnknownModel } from "ratecard/errors.js";
import { Feed } from "ratecard/feed/feed.js";
import { readId } from "ratecard/identity/logged-ids.js";
import { groupOf } from "./groups.js";
import { holdsAll, isOneSlipFrom, spaced, termsOf } from "./words.js";

/** @import { Entry } from "./types.js" */

/** @type {Search | undefined} */
let made;

/** @param {Entry[]} rows */
export const searchIn = (rows) => (made ??= new Search(rows));

class Search {
  /** @type {Map<Entry, string>} */
  #words;
  /** @type {string[] | undefined} */
  #vocabulary;

  /** @param {Entry[]} rows */
  constructor(rows) {
    this.rows = rows;
    this.#words = new Map(
      rows.map((row) => [
        row,
        spaced([row.id, ...row.aliases, row.lab, row.seller, row.kind].join(" ")),
      ]),
    );
    const byId = /** @type {any} */ (Object.fromEntries(rows.map((row) => [row.id, row])));
    this.feed = new Feed({}, byId, {}, {}, undefined);
  }

  /** Give the id of the row by which the client would price `name`. @param {string} name */
  resolve(name) {
    const asked = name.trim();
    return this.feed.row(asked)
      ? asked
      : unlessUnknown(() => resolve(this.feed, new Map(), asked, "", this.feed).id);
  }

  /** Keep those of `rows` that match, in their order. @param {string} text @param {Entry[]} rows */
  matching(text, rows) {
    const exact = text.trim() && this.resolve(text);
    const having = (/** @type {string[]} */ terms) =>
      rows.filter((row) => row.id === exact || holdsAll(this.#words.get(row) ?? "", terms));
    let found = having(termsOf(text));
    // A maker's path or a host's suffix is no part of the model's name.
    const group = /[/:]|\d.*-/.test(text) && unlessUnknown(() => groupOf(readId(text).model));
    if (group && found.length < 2 && !exact) found = having(termsOf(group));
    return found.length ? found : having(termsOf(text).map((term) => this.#respelled(term)));
  }

  /** Like `matching`, with the closest names first. @param {string} text @param {Entry[]} [rows] */
  ranked(text, rows = this.rows) {
    const [exact, typed] = [this.resolve(text), spaced(text).trim().split(" ")];
    /** @type {Entry[][]} */
    const ranks = [[], [], [], [], [], []];
    for (const row of this.matching(text, rows)) {
      const name = typed.length > 1 ? spaced(row.model).trim().split(" ") : [];
      // A lab's family name, such as `claude`, is often left out.
      const more =
        name.length && name.slice(1).every((word) => typed.includes(word))
          ? Math.max(name.length - typed.length, 0)
          : 2;
      ranks[
        row.id === exact ? 0 : more < 2 ? (row.resale ? 3 : 1 + more) : row.resale ? 5 : 4
      ].push(row);
    }
    return ranks.flat();
  }

  /** @param {string} term */
  #respelled(term) {
    this.#vocabulary ??= [...new Set([...this.#words.values()].join("").match(/[a-z]{3,}/g))];
    if (!/^[a-z]{4}/.test(term) || this.#vocabulary.some((word) => word.includes(term)))
      return term;
    return this.#vocabulary.find((word) => isOneSlipFrom(term, word)) ?? term;
  }
}

/** @param {() => string} find */
function unlessUnknown(find) {
  try {
    return find();
  } catch (error) {
    if (error instanceof UnknownModel) return undefined;
    throw error;
  }
}
