import { byId, el, fill } from "../shared/dom.js";
import { feedUrl, header } from "../shared/feed.js";
import { counted } from "../shared/figures.js";
import { allRows, labRows } from "../shared/search.js";
import { command, pinCommand, snippet } from "../shared/snippets.js";
import { pagedTable, table } from "../shared/table.js";
import { bindForm } from "../shared/url-state.js";
import { columns } from "./columns.js";
import { select } from "./select.js";

const FIRST = 50;
const form = byId("filters");
const results = byId("results");
let latest;

function sortBy(sort) {
  form.elements.sort.value = sort;
  form.dispatchEvent(new Event("input"));
}

/** Swap the table, and keep the keyboard on the heading that was pressed. */
function present(total, ...nodes) {
  const pressed = document.activeElement.dataset.sort;
  fill(byId("count"), counted(total, "price"));
  fill(results, nodes);
  if (pressed) results.querySelector(`[data-sort=${pressed}]`)?.focus();
}

async function showMatches(state, first = FIRST) {
  const rows = await allRows();
  if (state !== latest) return;
  const found = select(rows, state);
  if (found.length) {
    present(found.length, pagedTable("Price table", columns(state.sort, sortBy), found, first));
    return;
  }
  const retired = select(rows, { ...state, retired: "1" }).length;
  const hint = retired ? `“Include retired” finds ${retired}.` : "Try fewer words or filters.";
  present(0, el("p.panel.muted", {}, `No price matches. ${hint}`));
}

/** The opening view is all labs, so the far larger rest of the index can wait. */
async function showOpening(state) {
  const labs = select(await labRows(), state);
  if (state !== latest) return;
  if (labs.length <= FIRST) return showMatches(state);
  async function more() {
    await showMatches(state, FIRST + 200);
    results.querySelector("tbody")?.rows[FIRST]?.querySelector("a").focus({ preventScroll: true });
  }
  present(
    header.listed,
    table("Price table", columns("", sortBy), labs.slice(0, FIRST)),
    el("button.button.more", { type: "button", onclick: more }, "Show more"),
  );
}

bindForm(form, (state) => {
  latest = state;
  (Object.values(state).some(Boolean) ? showMatches : showOpening)(state);
});
form.addEventListener("focusin", allRows, { once: true });

fill(
  byId("snippets"),
  snippet("Feed", feedUrl, "prices.json"),
  snippet("Fetch", command("curl", "-fsSLO", "--compressed", feedUrl)),
  snippet("Pin", pinCommand("gpt-4o")),
  snippet("Subscribe", new URL("changes.atom", feedUrl).href, "changes.atom"),
);
