// Every node on the site is made here, and a string always becomes text, never markup.

/** @import { Child, Json } from "./types.js" */

/** @param {unknown} value */
const present = (value) => value !== null && value !== undefined && value !== false;

/** Make an element. `tag` may carry classes (`p.notice.warn`); `on…` attributes are listeners.
 * @param {string} tag @param {Json} [attributes] @param {Child[]} children */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (present(value)) node.setAttribute(key, value);
  }
  if (classes.length) node.classList.add(...classes);
  return append(node, children);
}

/** @param {HTMLElement} node @param {Child} child */
function append(node, child) {
  if (Array.isArray(child)) for (const one of child) append(node, one);
  else if (present(child)) node.append(child instanceof Node ? child : String(child));
  return node;
}

/** @param {HTMLElement} node @param {Child[]} children */
export function fill(node, ...children) {
  node.replaceChildren();
  return append(node, children);
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const formById = (id) => /** @type {HTMLFormElement} */ (byId(id));

/** @param {HTMLFormElement} form @param {string} name */
export const fieldOf = (form, name) =>
  /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {ParentNode} within @param {string} selector */
export const focusOn = (within, selector) =>
  /** @type {HTMLElement | null} */ (within.querySelector(selector))?.focus({
    preventScroll: true,
  });

/** @param {string} title @param {Child} intro @param {Child[]} children */
export function section(title, intro, ...children) {
  return el("section", {}, el("h2", {}, title), intro ? el("p.muted", {}, intro) : null, children);
}

/** One entry of a `dl`: a name, its value, and a note in small print.
 * @param {string} name @param {Child} value @param {Child} note */
export const fact = (name, value, note) =>
  el("div", {}, el("dt", {}, name), el("dd", {}, value, el("small", {}, note)));

/** Link to an address from the feed, unless it is not a web address. @param {string | undefined} url @param {string} text */
export function outsideLink(url, text) {
  return /^https?:\/\//i.test(url ?? "") ? el("a", { href: url, rel: "noreferrer" }, text) : text;
}

/** Show the first few, and the rest on request. @param {Child[]} nodes @param {number} shown */
export function folded(nodes, shown) {
  if (nodes.length <= shown + 1) return nodes;
  const rest = nodes.slice(shown);
  return [nodes.slice(0, shown), el("details", {}, el("summary", {}, `${rest.length} more`), rest)];
}

/** Show `message` in a placeholder, or hide the placeholder if there is none. @param {string} id @param {Child} message */
export function announce(id, message) {
  fill(byId(id), message).hidden = !message;
}
