/** Reading a feed from a URL, a file or parsed JSON. */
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
import { Folder, shownPlace } from "./folder.js";

/** @import { Json } from "../types.js" */
/** @typedef {{ timeoutMs?: number, maxBytes?: number }} Limits */

// The files beside prices.json, by the key under which a pin embeds them.
const COMPANIONS = ["history", "unit_prices", "unit_history", "facts", "billing_rules"];
const TABLES = [...COMPANIONS, "models", "ids", "prices"];
const SECRETS = /(?<=:\/\/)[^/?#]*@|[?#].*/gs;

/** Give the feed by the token and the feed by the unit.
 * @param {string | URL | Json} source @param {Limits} limits @returns {Promise<[Feed, Feed]>} */
export async function loadFeeds(source, { timeoutMs = 30_000, maxBytes = 64 << 20 }) {
  const isParsed = isObject(source) && !(source instanceof URL);
  const origin = isParsed ? "the document" : shownPlace(String(source));
  const folder = isParsed ? undefined : new Folder(String(source), timeoutMs, maxBytes);
  const document = folder ? await folder.feed() : /** @type {Json} */ (source);
  checkHeader(document, origin);
  await verifyChecksum(document, origin);

  /** @param {string} key @returns {Promise<Json | undefined>} */
  async function companion(key) {
    if (key in document) return key === "billing_rules" ? document[key] : { models: document[key] };
    const isWhole = "history" in document || "pin" in document;
    return isWhole ? undefined : folder?.companion(key.replace("_", "-"));
  }

  const [history, units, unitHistory, facts, rules] = await Promise.all(COMPANIONS.map(companion));
  if (rules) checkRules(rules, origin);
  const factRows = checkEach(facts?.models ?? {}, origin, (line) => isObject(line) && line);
  const header = Object.fromEntries(
    Object.entries(document).filter(([name]) => !TABLES.includes(name)),
  );
  if (typeof header.url === "string") header.url = header.url.replace(SECRETS, "");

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
  const tokens = feedOf(header, document.models, history, false);
  return [
    tokens,
    Object.assign(feedOf(unitHeader, units?.models ?? {}, unitHistory, true), { tokens }),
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
