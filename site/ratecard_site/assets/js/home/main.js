import { byId, el, fieldOf, fill, focusOn, formById } from "../shared/dom.js";
import { feedUrl, header, redraw } from "../shared/feed.js";
import { counted } from "../shared/figures.js";
import { labRows, loadSearch } from "../shared/index.js";
import { command, pinCommand, snippet } from "../shared/snippets.js";
import { pagedTable, table } from "../shared/table.js";
import { bindForm, keep, kept } from "../shared/url-state.js";
import { columns } from "./columns.js";
import { arrange } from "./select.js";

/** @typedef {Record<string, string>} State */

const [FIRST, LABEL] = [50, "Price table"];
const [form, results] = [formById("filters"), byId("results")];
// Typing changes the words alone, so the filtered and sorted rows are kept between keys.
let last = { key: "", rows: /** @type {import("../shared/types.js").Entry[]} */ ([]) };
let pressed = "";

/** @param {string} sort */
function sortBy(sort) {
  pressed = (sort || fieldOf(form, "sort").value).replace("-", "");
  fieldOf(form, "sort").value = sort;
  form.dispatchEvent(new Event("input"));
}

/** @param {State} state */
const showMatches = ({ q, ...choices }) =>
  redraw(results, loadSearch, (search) => {
    const key = JSON.stringify(choices);
    if (last.key !== key) last = { key, rows: arrange(search.rows, choices) };
    const found =
      choices.sort || !q.trim() ? search.matching(q, last.rows) : search.ranked(q, last.rows);
    fill(byId("count"), counted(found.length, "price"));
    if (found.length) return pagedTable(LABEL, columns(choices.sort, sortBy), found, FIRST);
    const retired = search.matching(q, arrange(search.rows, { ...choices, retired: "1" })).length;
    return el(
      "p.panel.muted",
      {},
      `No price matches. ${retired ? `“Include retired” finds ${retired}.` : "Try fewer words or filters."}`,
    );
  });

/** The opening view is all labs, so the far larger rest of the index can wait. @param {State} state */
async function showOpening(state) {
  async function more() {
    keep(LABEL, FIRST + 200);
    await showMatches(state);
    focusOn(results, `tbody tr:nth-child(${FIRST + 1}) a`);
  }
  let isEnough = true;
  await redraw(results, labRows, (rows) => {
    const labs = arrange(rows, state);
    isEnough = labs.length > FIRST;
    fill(byId("count"), counted(header.listed, "price"));
    return (
      isEnough && [
        table(LABEL, columns("", sortBy), labs.slice(0, FIRST)),
        el("button.button.more", { type: "button", onclick: more }, "Show more"),
      ]
    );
  });
  if (!isEnough) await showMatches(state);
}

const more = /** @type {HTMLDetailsElement} */ (byId("more-filters"));
more.open = matchMedia("(min-width: 44rem)").matches;
bindForm(form, async (state) => {
  more.open ||= Object.entries(state).some(
    ([name, value]) => value && name !== "q" && name !== "sort",
  );
  await (Object.values(state).some(Boolean) || kept(LABEL) ? showMatches : showOpening)(state);
  // Keep the keyboard on the heading that was pressed.
  if (pressed) focusOn(results, `[data-sort=${pressed}]`);
  pressed = "";
});
// If this fails, the search that follows tries again and says so.
form.addEventListener("focusin", () => loadSearch().catch(() => {}), { once: true });

fill(
  byId("snippets"),
  snippet("Feed", feedUrl, "prices.json"),
  snippet("Fetch", command("curl", "-fsSLO", "--compressed", feedUrl)),
  snippet("Pin", pinCommand("gpt-4o")),
  snippet("Subscribe", new URL("changes.atom", feedUrl).href, "changes.atom"),
);
