import { byId, el, fill, formById } from "../shared/dom.js";
import { feedUrl, load, redraw } from "../shared/feed.js";
import { counted } from "../shared/figures.js";
import { sift } from "../shared/filters.js";
import { loadSearch, soldBy } from "../shared/index.js";
import { snippet } from "../shared/snippets.js";
import { pagedTable } from "../shared/table.js";
import { bindForm } from "../shared/url-state.js";
import { columns } from "./columns.js";

/** @import { Json } from "../shared/types.js" */
/** @import { Search } from "../shared/search.js" */

const REPAIR = { type: "repair", cause: "correction" };
const form = formById("filters");

/** Only a listed seller has files of its own. @param {string} seller */
function subscriptions(seller) {
  const isListed = form.querySelector(`optgroup [value="${CSS.escape(seller)}"]`);
  const stem = isListed ? `changes/${encodeURIComponent(seller)}` : "changes";
  return ["Atom", "JSON"]
    .map((name) => `${stem}.${name.toLowerCase()}`)
    .map((path, place) => snippet(place ? "JSON" : "Atom", new URL(path, feedUrl).href, path));
}

/** Newest first, and on one day the sellers' own changes first. @param {Json} file @returns {Json[]} */
function recordsOf({ changes, unit_changes: units, shutdowns, repairs }) {
  const isSellers = (/** @type {Json} */ one) => +(one.cause === "seller");
  return [
    ...changes,
    ...units,
    ...shutdowns.map((/** @type {Json} */ one) => ({ ...one, type: "shutdown" })),
    ...repairs.map((/** @type {Json} */ one) => ({ ...one, ...REPAIR, date: one.on })),
  ].sort((a, b) => b.date.localeCompare(a.date) || isSellers(b) - isSellers(a));
}

/** Keep the records of the seller or the models that `text` finds, those of the named model first.
 * @param {Json[]} records @param {Search} search @param {string} text */
function matching(records, search, text) {
  const seller = search.seller(text);
  if (seller) return records.filter((one) => one.seller === seller);
  const { entries, named } = search.find(text);
  const ids = new Set(entries.flatMap(({ id, rowId }) => [id, rowId]));
  const isNamed = (/** @type {Json} */ { id }) => +(id === named?.entry.id);
  return records.filter(({ id }) => ids.has(id)).sort((a, b) => isNamed(b) - isNamed(a));
}

/** @param {Record<string, string>} state @param {Json} file @param {Search} [search] */
function results({ q, seller, type, cause }, file, search) {
  const isOfType = (/** @type {Json} */ one) => !type || one.type === type;
  const records = recordsOf(file);
  const found = search ? matching(records, search, q) : records.filter(isOfType);
  const { shown, note } = sift(form, found, {
    seller: (one) => soldBy(seller, one),
    type: isOfType,
    // The usual view leaves corrections out, unless repairs are what was asked for.
    cause: (one) =>
      cause.includes(",")
        ? one.cause !== "correction" || type === "repair"
        : !cause || one.cause === cause,
  });
  fill(byId("snippets"), subscriptions(seller || (search?.seller(q) ?? "")));
  fill(byId("count"), `${counted(shown.length, "change")} since ${file.since}`);
  const none = !note && el("p.panel.muted", {}, "No change matches.");
  return [note, shown.length ? pagedTable("Change table", columns, shown, 50) : none];
}

bindForm(form, (state) => {
  const files = () =>
    Promise.all([load("changes.json"), state.q.trim() ? loadSearch() : undefined]);
  return redraw(byId("results"), files, (loaded) => results(state, ...loaded));
});
