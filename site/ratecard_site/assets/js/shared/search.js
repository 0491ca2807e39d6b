// How every page finds a model. An id means what it means to the client; other text is matched by its words.
import { Pricer } from "ratecard/billing/pricer.js";
import { UnknownModel } from "ratecard/errors.js";
import { Feed } from "ratecard/feed/feed.js";
import { readId } from "ratecard/identity/logged-ids.js";
import { labOf, sellerName } from "ratecard/identity/names.js";
import { groupOf } from "./groups.js";
import { holdsAll, holdsPart, holdsWhole, isOneSlipFrom, searchable, wordsOf } from "./words.js";

/** @import { Entry, Json, Named } from "./types.js" */

const FILLER =
  /^(apis?|prices?|pricing|costs?|rates?|tokens?|models?|llms?|shutdown|per|million|by|from|on|at|in|of|for|via|the|how|much|what|is|does)\??$/;
/** What people call a task that the rows' names and kinds spell otherwise. @type {[RegExp, string][]} */
const TASKS = [
  [/whisper|transcri|\b(asr|stt)\b|per_audio_hour/, "transcription transcribe stt speech to text"],
  [/\btts\b|per_million_characters/, "tts voice text to speech"],
  [/embed/, "embed embedding embeddings"],
  [/rerank/, "rerank reranker reranking"],
];

/** @param {Entry} entry */
function describe({ id, aliases = [], lab, seller, kind, units }) {
  const text = [id, ...aliases, lab, seller, kind].join(" / ");
  const tasks = TASKS.filter(([sign]) => sign.test(`${text} ${units?.[0][0]}`));
  return searchable(`${text} ${tasks.map(([, words]) => words)}`);
}

export class Search {
  /** @type {string[] | undefined} */
  #vocabulary;
  #words;
  #pricer;
  #sellers;

  /** @param {Entry[]} entries @param {Json} withheld */
  constructor(entries, withheld) {
    this.entries = entries;
    this.withheld = withheld;
    this.#words = entries.map(describe);
    this.#sellers = new Set(entries.map(({ seller }) => seller));
    /** @param {(entry: Entry) => unknown} isListed @returns {any} */
    const byId = (isListed) =>
      Object.fromEntries(entries.filter(isListed).map((one) => [one.id, one]));
    // A snapshot that ends apart is no row, but a line of facts, which the client finds by its name.
    const snapshots = byId(({ rowId }) => rowId);
    const [byToken, byUnit] = [
      byId((one) => one.rates.input && !one.rowId),
      byId((one) => one.units && !one.rowId),
    ].map((rows) => new Feed({ withheld }, rows, {}, snapshots, undefined));
    this.#pricer = new Pricer([byToken, byUnit], new Map(), new Map());
  }

  /** Give the entry by which the client would price `name`, with the name's region and tier.
   * @param {string} name @returns {Named | undefined} */
  named(name) {
    const match = unlessUnknown(() => this.#pricer.match(name.trim(), null));
    if (!match) return undefined;
    const snapshot = this.#pricer.factRow(name.trim(), match);
    return {
      ...match,
      name: name.trim(),
      entry: /** @type {any} */ (snapshot.id ? snapshot : match.row),
    };
  }

  /** Give the feed's name for a seller that was typed, such as `bedrock` for AWS. @param {string} typed */
  seller(typed) {
    const text = typed.trim().toLowerCase();
    const name = /^[a-z]+([ _-][a-z]+)?$/.test(text) ? sellerName(text) : text;
    return this.#sellers.has(name) && (name === text || !labOf(text)) ? name : undefined;
  }

  /** Give the entries that match, the closest names first, and the withheld ids that do.
   * @param {string} text */
  find(text) {
    if (!text.trim()) return { entries: this.entries, withheld: [] };
    const plain = this.#plain(text);
    const named = this.named(text) ?? this.named(plain);
    let terms = wordsOf(plain);
    // A maker's path, a region or a host's suffix is no part of the model's name.
    const model = /[/:]|\d.*-/.test(text) && unlessUnknown(() => groupOf(readId(text).model));
    const withheld = Object.keys(this.withheld).filter((id) =>
      holdsAll(searchable(id), wordsOf(model || plain)),
    );
    let found = this.#having(terms);
    if (!named && !found.length && model) found = this.#having((terms = wordsOf(model)));
    if (!named && !found.length) found = this.#having(terms, holdsPart);
    if (!named && !found.length) found = this.#having((terms = this.#respelled(terms)));
    return { named, withheld, entries: ranked(found, terms, named?.entry) };
  }

  /** Leave out words such as "price", and spell sellers as the feed does. @param {string} text */
  #plain(text) {
    const typed = text.toLowerCase().trim().split(/\s+/);
    const words = typed.filter((word) => !FILLER.test(word));
    for (let at = 0; at < words.length; at++) {
      const pair = words[at + 1] && this.seller(`${words[at]} ${words[at + 1]}`);
      const one = this.seller(words[at]);
      words.splice(at, pair ? 2 : 1, pair || one || words[at]);
    }
    return (words.length ? words : typed).join(" ");
  }

  /** @param {string[]} terms */
  #having(terms, holds = holdsWhole) {
    return this.entries.filter((_, at) => holdsAll(this.#words[at], terms, holds));
  }

  /** @param {string[]} terms */
  #respelled(terms) {
    const known = (this.#vocabulary ??= [...new Set(this.#words.join("").match(/[a-z]{3,}/g))]);
    return terms.map((term) =>
      !/^[a-z]{4}/.test(term) || known.includes(term)
        ? term
        : (known.find((word) => isOneSlipFrom(term, word)) ?? term),
    );
  }
}

/** The named entry, then those whose whole name was typed, then the rest, each in the index's order.
 * @param {Entry[]} found @param {string[]} terms @param {Entry | undefined} named */
function ranked(found, terms, named) {
  const hasVersion = named || terms.some((term) => /\d/.test(term));
  /** A lab's family name, such as `claude`, is often left out. @param {Entry} entry */
  function isTyped({ model }) {
    const [first, ...words] = wordsOf(model);
    return (
      words.every((word) => terms.includes(word)) && (terms.includes(first) || labOf(first ?? ""))
    );
  }
  const first = new Set([named ?? [], hasVersion ? found.filter(isTyped) : []].flat());
  return [...first, ...found.filter((entry) => !first.has(entry))];
}

/** @template Found @param {() => Found} find */
export function unlessUnknown(find) {
  try {
    return find();
  } catch (error) {
    if (error instanceof UnknownModel) return undefined;
    throw error;
  }
}
