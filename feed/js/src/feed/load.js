/** Reading a feed from a URL, a file or parsed JSON. */
import { FeedError } from "../errors.js";
import { isObject } from "../plain.js";
import {
  checkEach,
  checkHeader,
  checkRates,
  readablePrice,
  readableRow,
  verifyChecksum,
} from "./checks.js";
import { Feed } from "./feed.js";

/** @import { Json } from "../types.js" */
/** @typedef {{ timeoutMs?: number, maxBytes?: number }} Limits */

// The files beside prices.json, by the key under which a pin embeds them.
const COMPANIONS = ["history", "unit_prices", "unit_history", "facts", "billing_rules"];

/** Give the feed by the token and the feed by the unit.
 * @param {string | URL | Json} source @param {Limits} limits @returns {Promise<[Feed, Feed]>} */
export async function loadFeeds(source, { timeoutMs = 30_000, maxBytes = 64 << 20 }) {
  const isParsed = isObject(source) && !(source instanceof URL);
  const origin = isParsed ? "the document" : String(source);
  const signal = isParsed ? undefined : AbortSignal.timeout(timeoutMs);
  const found = isParsed ? { document: source, place: "" } : await read(origin, signal, maxBytes);
  if (!found) throw new FeedError(`cannot read ${origin}: it is not there, or is a web page`);
  const { document, place } = found;
  checkHeader(document, origin);
  await verifyChecksum(document, origin);

  /** @param {string} key @returns {Promise<Json | undefined>} */
  async function companion(key) {
    if (key in document) return key === "billing_rules" ? document[key] : { models: document[key] };
    if (isParsed || "history" in document || "pin" in document) return undefined;
    const name = key.replace("_", "-");
    for (const beside of new Set([origin, place])) {
      // A one-seller feed's companions stand one level up.
      const path = beside
        .replace(/^(https?:[^?#]*).*/i, "$1")
        .replace(/((?<=^|[/\\])sellers[/\\])?[^/\\]*$/, `${name}.json`);
      const other = (await read(path, signal, maxBytes))?.document;
      if (other?.schema === `ratecard-${name}/1`) return other;
    }
    return undefined;
  }

  const [history, units, unitHistory, facts, rules] = await Promise.all(COMPANIONS.map(companion));
  if (rules) checkRules(rules, origin);
  const factRows = checkEach(facts?.models ?? {}, origin, (line) => isObject(line) && line);
  const header = Object.fromEntries(
    Object.entries(document).filter(([name]) => name !== "models" && !COMPANIONS.includes(name)),
  );

  /** @param {Json} its @param {unknown} rows @param {Json | undefined} past @param {boolean} byUnit */
  const feedOf = (its, rows, past, byUnit) =>
    new Feed(
      its,
      checkEach(rows, origin, (row) => readableRow(row, byUnit)),
      checkEach(past?.models ?? {}, origin, (periods) =>
        periods.map((/** @type {Json} */ one) => readablePrice(one, byUnit)),
      ),
      factRows,
      rules,
    );
  const unitHeader = { ...header, date: units?.date ?? header.date, withheld: units?.withheld };
  return [
    feedOf(header, document.models, history, false),
    feedOf(unitHeader, units?.models ?? {}, unitHistory, true),
  ];
}

/** @param {Json} rules @param {string} origin */
function checkRules(rules, origin) {
  checkEach(rules.sets, origin, (set) => {
    for (const { subject, value = "0" } of set.rules) checkRates({ [subject]: value });
  });
  checkEach({ ...rules.models, default: rules.default }, origin, (names) => {
    if (!names.every((/** @type {string} */ name) => name in rules.sets))
      throw new Error("it names an unknown rule set");
  });
}

/** Give nothing if there is no such file.
 * @param {string} place @param {AbortSignal | undefined} signal @param {number} maxBytes
 * @returns {Promise<{ document: Json, place: string } | undefined>} */
async function read(place, signal, maxBytes) {
  try {
    const isFile = !/^https?:/i.test(place) && !("location" in globalThis);
    const response = isFile ? await fileAt(place) : await fetch(place, { signal });
    // Object stores answer for a missing file with 403.
    if ([403, 404, 410].includes(response.status)) return undefined;
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const text = await new Response(response.body?.pipeThrough(atMost(maxBytes))).text();
    return /^\s*</.test(text)
      ? undefined
      : { document: JSON.parse(text), place: response.url || place };
  } catch (error) {
    const { code, message } = /** @type {Json} */ (error);
    if (code === "ENOENT") return undefined;
    throw new FeedError(`cannot read ${place}: ${message}`, { cause: error });
  }
}

/** @param {string} path */
async function fileAt(path) {
  const { readFile } = await import("node:fs/promises");
  return new Response(
    new Uint8Array(await readFile(path.startsWith("file:") ? new URL(path) : path)),
  );
}

/** @param {number} maxBytes */
function atMost(maxBytes) {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      if ((size += chunk.length) > maxBytes)
        throw new Error(`it is larger than the limit of ${maxBytes} bytes`);
      controller.enqueue(chunk);
    },
  });
}
