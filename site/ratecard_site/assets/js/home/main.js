import { lifeOf } from "../shared/age.js";
import { byId, el, fieldOf, fill, focusOn, formById } from "../shared/dom.js";
import { feedUrl, header, redraw } from "../shared/feed.js";
import { counted } from "../shared/figures.js";
import { sift } from "../shared/filters.js";
import { firstScreen, isUsual, loadSearch, soldBy } from "../shared/index.js";
import { modelLink } from "../shared/labels.js";
import { priceColumns, sortedPrices } from "../shared/price-columns.js";
import { command, installCommand, pinCommand, snippet } from "../shared/snippets.js";
import { pagedTable, table } from "../shared/table.js";
import { bindForm, keep, kept } from "../shared/url-state.js";

/** @import { Entry } from "../shared/types.js" */
/** @typedef {Record<string, string>} State */

const [FIRST, LABEL] = [30, "Price table"];
const [form, results] = [formById("filters"), byId("results")];
let pressed = "";

/** @param {string} sort */
function sortBy(sort) {
  pressed = (sort || fieldOf(form, "sort").value).replace("-", "");
  fieldOf(form, "sort").value = sort;
  form.dispatchEvent(new Event("input"));
}

/** @param {State} state @returns {Record<string, (entry: Entry) => unknown>} */
const testsOf = ({ seller, kind, context, can, life, status, free, retired }) => ({
  seller: (entry) => soldBy(seller, entry),
  kind: (entry) => !kind || (entry.kind ?? "chat") === kind,
  context: ({ maxInput = 0 }) => maxInput >= Number(context),
  can: ({ capabilities = 0 }) => !can || capabilities & (1 << header.capabilities.indexOf(can)),
  life: ({ shutdownOn }) =>
    !life || (life === "live" ? lifeOf(shutdownOn) !== "ended" : lifeOf(shutdownOn) === life),
  status: (entry) => !status || status.split(",").includes(entry.status),
  free: (entry) => free || !entry.free,
  retired: (entry) => retired || status || entry.status !== "retired",
});

/** An id that names a region or tier leads with the client's price for it. @param {string} text */
async function find(text) {
  const { entries, named, withheld } = (await loadSearch()).find(text);
  if (!named?.region && !named?.tier) return { entries, named, withheld };
  const { findOffer, quoted } = await import("../shared/offers.js");
  const offer = await findOffer(named.name);
  const first = offer && (await quoted(offer));
  return { entries: first ? entries.with(0, first) : entries, named, withheld };
}

/** @param {State} state */
const showMatches = (state) =>
  redraw(
    results,
    () => find(state.q),
    ({ entries, named, withheld }) => {
      const [tests, [best]] = [testsOf(state), entries];
      const isSpared = state.q.trim() && (named || !best?.resale || !entries.some(isUsual));
      const { shown, note } = sift(form, entries, tests, isSpared ? best : undefined);
      const found = sortedPrices(shown, state.sort);
      fill(byId("count"), counted(found.length, "price"));
      return [
        withheld.length > 0 &&
          el(
            "p.aside",
            {},
            "Withheld as doubtful:",
            withheld.map((id) => [" ", modelLink(id)]),
          ),
        note,
        found.length
          ? pagedTable(LABEL, priceColumns(state.sort, sortBy), found, FIRST)
          : !note && el("p.panel.muted", {}, "No price matches. Try fewer words or filters."),
      ];
    },
  );

/** @param {State} state */
function showOpening(state) {
  async function more() {
    keep(LABEL, FIRST + 200);
    await showMatches(state);
    focusOn(results, `tbody tr:nth-child(${FIRST + 1}) a`);
  }
  return redraw(results, firstScreen, (entries) => {
    fill(byId("count"), "The labs’ widely sold models, newest first");
    return [
      table(LABEL, priceColumns("", sortBy), entries.filter(isUsual)),
      el("button.button.more", { type: "button", onclick: more }, "Show more"),
    ];
  });
}

const more = /** @type {HTMLDetailsElement} */ (byId("more-filters"));
more.open = matchMedia("(min-width: 44rem)").matches;
bindForm(form, async (state, edited) => {
  more.open ||= edited.some((name) => name !== "q" && name !== "sort");
  await (edited.length || kept(LABEL) ? showMatches : showOpening)(state);
  // Keep the keyboard on the heading that was pressed.
  if (pressed) focusOn(results, `[data-sort=${pressed}]`);
  pressed = "";
});
// If this fails, the search that follows tries again and says so.
form.addEventListener("focusin", () => loadSearch().catch(() => {}), { once: true });

fill(
  byId("snippets"),
  snippet("Fetch", command("curl", "-fsSLO", "--compressed", feedUrl)),
  snippet("Follow", new URL("changes.atom", feedUrl).href, "changes.atom"),
  snippet("Install", installCommand()),
  snippet("Pin", pinCommand(header.examples[0] ?? "MODEL")),
);
