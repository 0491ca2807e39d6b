// Choosing the models to compare. They stand in the URL as `model`, once each.

import { byId, el, fill } from "../shared/dom.js";
import { allRows, labRows, search } from "../shared/search.js";
import { remember } from "../shared/url-state.js";

const AT_MOST = 6; // one for each of the chart's colours
const SUGGESTED = 8;

export function swatch(place) {
  const node = el("span.swatch");
  node.style.background = `var(--series-${place})`;
  return node;
}

/** The most widely sold chat model of each of three labs, among the best attested. */
async function examples() {
  const usable = (await labRows()).filter((row) => !row.kind && row.status !== "retired");
  const ranked = [
    ...usable.filter((row) => row.status === "confirmed" && row.cacheRead),
    ...usable,
  ];
  const sellers = [...new Set(ranked.map((row) => row.seller))].slice(0, 3);
  return sellers.map((seller) => ranked.find((row) => row.seller === seller).id);
}

/** Call `changed` with the chosen ids, now and after each change. */
export async function bindPicker(changed) {
  const form = byId("picker");
  const field = form.elements.find;
  const linked = new URLSearchParams(location.search).getAll("model");
  const asked = linked.length ? [...new Set(linked.filter(Boolean))] : await examples();
  let chosen = asked.slice(0, AT_MOST);

  function choose(ids) {
    chosen = ids;
    remember("model", ids.length ? ids : [""]);
    field.value = "";
    field.focus();
    show();
  }

  function item(id, place) {
    const onclick = () => choose(chosen.filter((other) => other !== id));
    const remove = el(
      "button.quiet",
      { type: "button", "aria-label": `Remove ${id}`, onclick },
      "Remove",
    );
    return el("li", {}, el("span", {}, swatch(place), id), remove);
  }

  function show() {
    fill(byId("chosen"), chosen.map(item));
    suggest();
    changed(chosen);
  }

  async function suggest() {
    const full = chosen.length >= AT_MOST;
    const rows = !full && field.value.trim() ? await allRows() : [];
    const text = field.value.trim();
    const found = text ? search(rows, text).filter(({ id }) => !chosen.includes(id)) : [];
    const button = ({ id }) =>
      el("button.quiet", { type: "button", onclick: () => choose([...chosen, id]) }, id);
    fill(
      byId("matches"),
      found.slice(0, SUGGESTED).map((row) => el("li", {}, button(row))),
    );
    const none = text !== "" && !found.length && "No model matches.";
    fill(
      byId("picker-hint"),
      full ? `${AT_MOST} models is the most. Remove one to add another.` : none,
    );
  }

  field.addEventListener("input", suggest);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await suggest();
    byId("matches").querySelector("button")?.click();
  });
  show();
}
