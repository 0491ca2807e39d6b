import { ageText, lifeOf } from "../shared/age.js";
import { byId, el, fill, formById } from "../shared/dom.js";
import { feedUrl, redraw } from "../shared/feed.js";
import { counted, missing } from "../shared/figures.js";
import { sift } from "../shared/filters.js";
import { liveSuccessor, loadSearch, soldBy } from "../shared/index.js";
import { lifeTag, modelLink, tag } from "../shared/labels.js";
import { briefPrice } from "../shared/price-text.js";
import { command, snippet } from "../shared/snippets.js";
import { pagedTable } from "../shared/table.js";
import { bindForm } from "../shared/url-state.js";

/** @import { Column, Entry } from "../shared/types.js" */

const LIVES = new Map(Object.entries({ soon: "ending", ahead: "ending live", past: "ended" }));
const form = formById("filters");

/** @type {Map<Entry, Entry | undefined>} */
const successors = new Map();

async function load() {
  const search = await loadSearch();
  for (const entry of search.entries.filter((one) => one.shutdownOn && !successors.has(one)))
    successors.set(entry, await liveSuccessor(entry, async (id) => search.named(id)?.entry));
  return search;
}

/** @param {Entry} entry */
function successor(entry) {
  const [next, named] = [successors.get(entry), entry.routedTo ?? entry.successor];
  if (!next) return named && el("small", {}, `${named}, which is not on sale`);
  return [
    modelLink(next.id),
    next.id === entry.routedTo && tag("calls go here"),
    lifeTag(next),
    el("small", {}, briefPrice(next), next.id !== named && `; replaces ${named}`),
  ];
}

/** @type {Column<Entry>[]} */
const columns = [
  {
    title: "Model",
    cell: (entry) => [
      modelLink(entry.id),
      el("small", {}, entry.routedTo ? "billed as routed" : briefPrice(entry)),
      (entry.routedTo ?? entry.successor) && el("div.narrow-only", {}, "then ", successor(entry)),
    ],
  },
  { title: "Seller", cell: ({ seller }) => seller, style: "soft wide-only" },
  {
    title: "Shutdown",
    cell: ({ shutdownOn: day = "", shutdownWas: was }) => [
      day,
      el("small", {}, ageText(day)),
      was && el("small", {}, `was ${was}`),
    ],
  },
  {
    title: "Successor",
    cell: (entry) => successor(entry) ?? missing("none is named"),
    style: "wraps wide-only",
  },
  { title: "Source", cell: (entry) => entry.shutdownSource, style: "soft wide-only" },
];

bindForm(form, ({ q, seller, when }) =>
  redraw(byId("results"), load, (search) => {
    const { entries, named } = search.find(q);
    const isModel = q.trim() && !search.seller(q);
    const lives = LIVES.get(when) ?? (q.trim() ? "ending live ended" : "ending");
    const dated = entries.filter(({ shutdownOn }) => shutdownOn);
    // A model's closest names lead. Otherwise the nearest day does, and days ahead before past ones.
    const distance = (/** @type {Entry} */ { shutdownOn: day = "" }) =>
      lifeOf(day) === "ended" ? 1e14 - Date.parse(day) : Date.parse(day);
    if (!isModel) dated.sort((a, b) => distance(a) - distance(b));
    const isDue = (/** @type {Entry} */ entry) => lives.includes(lifeOf(entry.shutdownOn));
    const { shown, note } = sift(form, q.trim() ? dated : dated.filter(isDue), {
      seller: (entry) => soldBy(seller, entry),
      when: isDue,
    });
    const undated = named && !named.entry.shutdownOn && named.entry;
    fill(byId("count"), counted(shown.length, "model"));
    return [
      undated &&
        el(
          "p.notice",
          {},
          "No shutdown date is known for ",
          modelLink(undated.id),
          ".",
          lifeTag(undated),
        ),
      note,
      shown.length
        ? pagedTable("Shutdown table", columns, shown, 50)
        : !note && !undated && el("p.panel.muted", {}, "No shutdown matches."),
    ];
  }),
);

fill(
  byId("snippets"),
  snippet("Atom", new URL("shutdowns.atom", feedUrl).href, "shutdowns.atom"),
  snippet(
    "In CI",
    command("ratecard", "pin", "--check", "--shutdown-within", "30", "--feed", feedUrl),
  ),
);
