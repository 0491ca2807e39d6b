import { byId, el, fill } from "../shared/dom.js";
import { feedUrl, load } from "../shared/feed.js";
import { counted } from "../shared/figures.js";
import { LABS_ONLY, fold, soldBy, termsOf } from "../shared/search.js";
import { snippet } from "../shared/snippets.js";
import { pagedTable } from "../shared/table.js";
import { bindForm } from "../shared/url-state.js";
import { columns } from "./columns.js";

const NOUNS = { price: "price change", added: "new row", retired: "retired row" };

function subscriptions(seller) {
  const stem = seller && seller !== LABS_ONLY ? `changes/${encodeURIComponent(seller)}` : "changes";
  const address = (name, path) => snippet(name, new URL(path, feedUrl).href, path);
  return [address("Atom", `${stem}.atom`), address("JSON", `${stem}.json`)];
}

const { since, changes } = await load("changes.json");

bindForm(byId("filters"), ({ q, seller, type }) => {
  const terms = termsOf(q);
  const found = changes.filter(
    (change) =>
      change.type === type &&
      soldBy(seller, change) &&
      terms.every((term) => fold(change.id).includes(term)),
  );
  const none = el("p.panel.muted", {}, "No change matches.");
  fill(byId("snippets"), subscriptions(seller));
  fill(byId("count"), `${counted(found.length, NOUNS[type] ?? "change")} since ${since}`);
  fill(byId("results"), found.length ? pagedTable("Change table", columns, found, 50) : none);
});
