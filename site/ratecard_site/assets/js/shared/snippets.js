// Commands and addresses, each with a button that copies it.

import { el } from "./dom.js";
import { feedUrl } from "./feed.js";

/** @param {string} word */
const shellWord = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string[]} words */
export const command = (...words) => words.map(shellWord).join(" ");

/** With --update, a second model joins the first in the file. @param {string} id */
export const pinCommand = (id) => command("ratecard", "pin", id, "--update", "--feed", feedUrl);

/** A feed on GitHub Pages names its repository. Any other is installed from a checkout. */
export function installCommand() {
  const [, owner, name] = /^https:\/\/([\w-]+)\.github\.io\/([\w.-]+)\//.exec(feedUrl) ?? [];
  return owner
    ? `pip install git+https://github.com/${owner}/${name}`
    : "pip install .  # in a checkout of Ratecard’s repository";
}

/** With `href`, the text is also a link. @param {string} name @param {string} text @param {string} [href] */
export function snippet(name, text, href) {
  const code = el("code", {}, href ? el("a", { href }, text) : text);
  const attributes = { type: "button", "aria-label": `Copy: ${name}`, onclick: copy };
  const button = el("button.quiet", attributes, "Copy");
  const said = el("span.unseen", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = said.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP.
      getSelection()?.selectAllChildren(code);
      button.textContent = said.textContent = "Selected";
    }
    setTimeout(() => {
      button.textContent = "Copy";
      said.textContent = "";
    }, 1500);
  }
  return el("div", {}, el("dt", {}, name), el("dd", {}, code, button, said));
}
