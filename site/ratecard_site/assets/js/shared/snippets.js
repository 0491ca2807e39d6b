// Commands and addresses, each with a button that copies it.

import { el } from "./dom.js";
import { feedUrl } from "./feed.js";

const shellWord = (word) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const command = (...words) => words.map(shellWord).join(" ");

export const pinCommand = (...ids) =>
  command("ratecard", "pin", ...ids, "--to", "ratecard.pin.json", "--feed", feedUrl);

/** With `href`, the text is also a link. */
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
      getSelection().selectAllChildren(code);
      button.textContent = said.textContent = "Selected";
    }
    setTimeout(() => {
      button.textContent = "Copy";
      said.textContent = "";
    }, 1500);
  }
  return el("div", {}, el("dt", {}, name), el("dd", {}, code, button, said));
}
