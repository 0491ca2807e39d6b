// Choosing the models to compare. They stand in the URL as `model`, once each.
import { byId, el, fieldOf, fill, formById } from "../shared/dom.js";
import { redraw } from "../shared/feed.js";
import { labRows, loadSearch } from "../shared/index.js";
import { remember } from "../shared/url-state.js";

/** @import { Entry } from "../shared/types.js" */

const AT_MOST = 6; // one for each of the chart's colours
const SUGGESTED = 8;

/** @param {number} place */
export function swatch(place) {
  const node = el("span.swatch");
  node.style.background = `var(--series-${place})`;
  return node;
}

/** The most widely sold chat model of each of three labs, among the best attested. @param {Entry[]} rows */
function examples(rows) {
  const usable = rows.filter(
    (row) => !row.kind && row.input && row.status !== "retired" && !row.shutdownOn,
  );
  const ranked = [
    ...usable.filter((row) => row.status === "confirmed" && row.cacheRead),
    ...usable,
  ];
  return ranked
    .filter((row, place) => ranked.findIndex(({ seller }) => seller === row.seller) === place)
    .slice(0, 3)
    .map(({ id }) => id);
}

/** Call `changed` with the chosen ids, now and after each change. @param {(ids: string[]) => void} changed */
export async function bindPicker(changed) {
  const form = formById("picker");
  const field = fieldOf(form, "find");
  const linked = new URLSearchParams(location.search).getAll("model");
  let chosen = [...new Set(linked.filter(Boolean))].slice(0, AT_MOST);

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
    const find = async () => (text && !isFull ? (await loadSearch()).ranked(text) : []);
    return redraw(byId("matches"), find, (rows) => {
      const found = rows
        .filter(({ id, input }) => input && !chosen.includes(id))
        .slice(0, SUGGESTED);
      fill(
        byId("picker-hint"),
        isFull
          ? `${AT_MOST} models is the most. Remove one to add another.`
          : text !== "" && !found.length && "No model matches.",
      );
      return found.map(({ id }) =>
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
  if (linked.length) return show();
  await redraw(byId("results"), labRows, (rows) => void (chosen = examples(rows)));
  if (chosen.length) show();
}
