/** The files of a feed, at a URL or on disk. A download is checked against SHA256SUMS. */
import { FeedError } from "../errors.js";
import { hashOf } from "./checks.js";

/** @import { Json } from "../types.js" */

const isUrl = (/** @type {string} */ place) => /^https?:/i.test(place);
const textOf = (/** @type {BufferSource | undefined} */ bytes) => new TextDecoder().decode(bytes);

/** Give a place without its user, password or query. @param {string} place */
export const shownPlace = (place) => place.replace(/(?<=:\/\/).*@/s, "").replace(/[?#].*/s, "");

/** A one-seller feed's companions stand one level up. A token in the query goes along.
 * @param {string} place @param {string} name */
function beside(place, name) {
  const [, path, query = ""] = /^(https?:[^?#]*)([^#]*)/i.exec(place) ?? ["", place];
  return path.replace(/((?<=^|[/\\])sellers[/\\])?[^/\\]*$/, name) + query;
}

export class Folder {
  /** The feed's place as it was asked for, and then the one it redirected to. */
  #places;
  #signal;
  #maxBytes;
  /** @type {Map<string, string>} */
  #hashes = new Map();

  /** @param {string} place @param {number} timeoutMs @param {number} maxBytes */
  constructor(place, timeoutMs, maxBytes) {
    this.#places = [place];
    this.#signal = AbortSignal.timeout(timeoutMs);
    this.#maxBytes = maxBytes;
  }

  /** @returns {Promise<Json>} */
  async feed() {
    const [place] = this.#places;
    const found = await this.#read(place);
    if (!found)
      throw new FeedError(`cannot read ${shownPlace(place)}: it is not there, or is a web page`);
    if (found.redirected) this.#places.push(found.redirected);
    // A page that is served over plain HTTP has no way to hash.
    if (isUrl(place) && crypto.subtle) {
      const sums = textOf((await this.#read(beside(place, "SHA256SUMS")))?.bytes);
      for (const [, hash, name] of sums.matchAll(/^([0-9a-f]{64}) [ *]([\w./-]+\.json)\s*$/gm))
        this.#hashes.set(beside(place, name), hash);
      if (!this.#hashes.has(place)) this.#hashes.clear();
    }
    return this.#parse(found.bytes, place);
  }

  /** @param {string} name @returns {Promise<Json | undefined>} */
  async companion(name) {
    const places = this.#places.map((place) => beside(place, `${name}.json`));
    for (const place of places) {
      const found = await this.#read(place);
      const document = found && (await this.#parse(found.bytes, place));
      if (document?.schema === `ratecard-${name}/1`) return document;
    }
    if (this.#hashes.has(places[0]))
      throw new FeedError(`${shownPlace(places[0])} is published with the feed, and is missing`);
    return undefined;
  }

  /** @param {ArrayBuffer} bytes @param {string} place */
  async #parse(bytes, place) {
    if (this.#hashes.has(place) && this.#hashes.get(place) !== (await hashOf(bytes))) {
      throw new FeedError(
        `${shownPlace(place)} does not match its published hash: it was altered, or a new feed is being published just now`,
      );
    }
    try {
      return JSON.parse(textOf(bytes));
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      throw new FeedError(`cannot read ${shownPlace(place)}: ${message}`);
    }
  }

  /** Give nothing if there is no such file. @param {string} place */
  async #read(place) {
    try {
      const isFile = !isUrl(place) && !("location" in globalThis);
      const response = isFile ? await fileAt(place) : await download(place, this.#signal);
      // Object stores answer for a missing file with 403.
      if ([403, 404, 410].includes(response.status)) return undefined;
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      const body = response.body?.pipeThrough(atMost(this.#maxBytes));
      const bytes = await new Response(body).arrayBuffer();
      const isPage = /^\s*</.test(textOf(bytes.slice(0, 1000)));
      return isPage ? undefined : { bytes, redirected: response.redirected && response.url };
    } catch (error) {
      const { code, message } = /** @type {Json} */ (error);
      if (code === "ENOENT") return undefined;
      // The error is not kept as the cause, since it may quote the whole URL.
      const reason = message.replace(/\b\w+:\/\/.*/s, shownPlace);
      throw new FeedError(`cannot read ${shownPlace(place)}: ${reason}`);
    }
  }
}

/** `fetch` takes a login only as a header. @param {string} place @param {AbortSignal} signal */
function download(place, signal) {
  const login = /^https?:\/\/([^/?#]*)@/i.exec(place)?.[1];
  if (!login) return fetch(place, { signal });
  const bytes = new TextEncoder().encode(decodeURIComponent(login));
  const headers = { Authorization: `Basic ${btoa(String.fromCharCode(...bytes))}` };
  return fetch(place.replace(`${login}@`, ""), { signal, headers });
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
