import { byId, el, fill, formById } from "../shared/dom.js";
import { feedUrl, load, redraw } from "../shared/feed.js";
import { counted } from "../shared/figures.js";
import { soldBy } from "../shared/index.js";
import { snippet } from "../shared/snippets.js";
import { pagedTable } from "../shared/table.js";
import { bindForm } from "../shared/url-state.js";
import { holdsAll, spaced, termsOf } from "../shared/words.js";
import { columns } from "./columns.js";

/** @import { Json } from "../shared/types.js" */

const NOUNS = new Map(
  Object.entries({
    price: "price change",
    added: "new row",
    retired: "retired row",
    repair: "repair",
  }),
);
// Only these have files of their own.
const sellers = [...document.querySelectorAll("optgroup option")].map(
  (option) => option.textContent,
);

/** @param {string} seller */
function subscriptions(seller) {
  const stem = sellers.includes(seller) ? `changes/${encodeURIComponent(seller)}` : "changes";
  return ["Atom", "JSON"]
    .map((name) => `${stem}.${name.toLowerCase()}`)
    .map((path, place) => snippet(place ? "JSON" : "Atom", new URL(path, feedUrl).href, path));
}

bindForm(formById("filters"), ({ q, seller, type }) => {
  fill(byId("snippets"), subscriptions(seller));
  return redraw(
    byId("results"),
    () => load("changes.json"),
    ({ since, changes, unit_changes, repairs }) => {
      const terms = termsOf(q);
      const all = [
        ...changes,
        ...unit_changes,
        ...repairs.map((/** @type {Json} */ one) => ({
          ...one,
          type: "repair",
          date: one.on,
          cause: null,
        })),
      ];
      const found = all.filter(
        (one) =>
          one.type === type &&
          soldBy(seller, one) &&
          holdsAll(spaced(`${one.id} ${one.seller}`), terms),
      );
      found.sort((a, b) => b.date.localeCompare(a.date));
      fill(byId("count"), `${counted(found.length, NOUNS.get(type) ?? "change")} since ${since}`);
      return found.length
        ? pagedTable("Change table", columns, found, 50)
        : el("p.panel.muted", {}, "No change matches.");
    },
  );
});
