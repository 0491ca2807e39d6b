// Choosing the models to compare. They stand in the URL as `model`, once each.
import { byId, el, fieldOf, fill, formById } from "../shared/dom.js";
import { header, redraw } from "../shared/feed.js";
import { loadSearch } from "../shared/index.js";
import { remember } from "../shared/url-state.js";

const AT_MOST = 6; // one for each of the chart's colours
const SUGGESTED = 8;

/** @param {number} place */
export function swatch(place) {
  const node = el("span.swatch");
  node.style.background = `var(--series-${place})`;
  return node;
}

/** Call `changed` with the chosen ids, now and after each change. @param {(ids: string[]) => void} changed */
export function bindPicker(changed) {
  const form = formById("picker");
  const field = fieldOf(form, "find");
  const linked = new URLSearchParams(location.search).getAll("model");
  /** @type {string[]} */
  let chosen = linked.length
    ? [...new Set(linked.filter(Boolean))].slice(0, AT_MOST)
    : header.examples;

  /** The second click of a double one lands on whatever has moved under the pointer.
   * @param {() => string[]} next */
  const choosing = (next) => (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1) return;
    chosen = next();
    remember("model", chosen.length ? chosen : [""]);
    field.value = "";
    field.focus();
    show();
  };

  /** @param {string} id @param {number} place */
  function item(id, place) {
    const onclick = choosing(() => chosen.filter((other) => other !== id));
    return el(
      "li",
      {},
      el("span", {}, swatch(place), id),
      el("button.quiet", { type: "button", "aria-label": `Remove ${id}`, onclick }, "Remove"),
    );
  }

  function show() {
    fill(byId("chosen"), chosen.map(item));
    suggest();
    changed(chosen);
  }

  function suggest() {
    const [isFull, text] = [chosen.length >= AT_MOST, field.value.trim()];
    const find = async () => (text && !isFull ? (await loadSearch()).find(text) : undefined);
    return redraw(byId("matches"), find, (matches) => {
      const { entries = [], named } = matches ?? {};
      const found = entries
        .filter(({ rates }) => rates.input)
        .map((entry) =>
          entry === named?.entry && (named.region || named.tier) ? named.name : entry.id,
        )
        .filter((id) => !chosen.includes(id))
        .slice(0, SUGGESTED);
      fill(
        byId("picker-hint"),
        isFull
          ? `${AT_MOST} models is the most. Remove one to add another.`
          : text !== "" && !found.length && "No model matches.",
      );
      return found.map((id) =>
        el("button.quiet", { type: "button", onclick: choosing(() => [...chosen, id]) }, id),
      );
    });
  }

  field.addEventListener("input", suggest);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await suggest();
    byId("matches").querySelector("button")?.click();
  });
  show();
}
