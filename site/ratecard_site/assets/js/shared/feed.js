// The feed's header, which each page carries, and the files beside the page.
import { UnknownRate } from "ratecard/errors.js";
import { announce, byId, el, fill } from "./dom.js";

/** @type {import("./types.js").Json} */
export const header = JSON.parse(byId("feed-header").textContent ?? "");

/** @type {string} */
export const feedUrl = header.url ?? new URL("prices.json", location.href).href;

class LoadError extends Error {}

/** @type {Map<string, Promise<any>>} */
const requests = new Map();

/** Fetch a JSON file once. After a failure, the next call tries again. @param {string} path */
export function load(path) {
  const pending = requests.get(path) ?? request(path);
  requests.set(path, pending);
  return pending;
}

/** @param {string} path */
async function request(path) {
  try {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.json();
  } catch (error) {
    requests.delete(path);
    throw new LoadError(`Could not load ${path} (${/** @type {Error} */ (error).message}).`);
  }
}

/** @type {WeakMap<HTMLElement, symbol>} */
const turns = new WeakMap();

/**
 * Draw what `make` gives, unless a later call has overtaken it. While it waits for a file, and if
 * that fails, the old content is gone, so that it never stands beside new input.
 * @template Data
 * @param {HTMLElement} node @param {() => Promise<Data>} wait @param {(data: Data) => import("./types.js").Child} make
 */
export async function redraw(node, wait, make) {
  const turn = Symbol();
  turns.set(node, turn);
  const clear = (/** @type {string} */ text) => {
    document.getElementById("count")?.replaceChildren();
    fill(node, text && el("p.loading", { role: "status" }, text));
  };
  const slow = setTimeout(() => turns.get(node) === turn && clear("Loading…"), 30);
  try {
    const data = await wait();
    if (turns.get(node) !== turn) return;
    announce("failure", null);
    fill(node, make(data));
  } catch (error) {
    if (turns.get(node) !== turn) return;
    clear("");
    if (error instanceof UnknownRate) return announce("failure", `No price: ${error.message}.`);
    const isLoad = error instanceof LoadError;
    announce(
      "failure",
      `${isLoad ? error.message : "This page could not be drawn."} Reload to try again.`,
    );
    if (!isLoad) throw error;
  } finally {
    clearTimeout(slow);
  }
}
