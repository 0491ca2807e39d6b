// Every node on the site is made here, and a string always becomes text, never markup.

const present = (value) => value !== null && value !== undefined && value !== false;

/** Make an element. `tag` may carry classes (`p.notice.warn`); `on…` attributes are listeners. */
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

function append(node, child) {
  if (Array.isArray(child)) for (const one of child) append(node, one);
  else if (present(child)) node.append(child);
  return node;
}

export function fill(node, ...children) {
  node.replaceChildren();
  return append(node, children);
}

export const byId = (id) => document.getElementById(id);

export function section(title, intro, ...children) {
  const lead = intro ? el("p.muted", {}, intro) : null;
  return el("section", {}, el("h2", {}, title), lead, children);
}

/** One entry of a `dl`: a name, its value, and a note in small print. */
export const fact = (name, value, note) =>
  el("div", {}, el("dt", {}, name), el("dd", {}, value, el("small", {}, note)));

/** Link to an address from the feed, unless it is not a web address. */
export function outsideLink(url, text) {
  return /^https?:\/\//i.test(url ?? "") ? el("a", { href: url, rel: "noreferrer" }, text) : text;
}

/** Show `message` in a placeholder, or hide the placeholder if there is none. */
export function announce(id, message) {
  fill(byId(id), message).hidden = !message;
}
