import { ageText, lifeOf } from "../shared/age.js";
import { byId, el, fill, formById } from "../shared/dom.js";
import { feedUrl, load, redraw } from "../shared/feed.js";
import { counted, missing } from "../shared/figures.js";
import { soldBy } from "../shared/index.js";
import { modelLink, tag } from "../shared/labels.js";
import { command, snippet } from "../shared/snippets.js";
import { pagedTable } from "../shared/table.js";
import { bindForm } from "../shared/url-state.js";
import { holdsAll, spaced, termsOf } from "../shared/words.js";

/** @import { Column, Json } from "../shared/types.js" */

/** @param {Json} one */
const next = ({ routed_to: routedTo, successor }) =>
  routedTo ? [modelLink(routedTo), tag("calls go here")] : successor && modelLink(successor);

/** @type {Column<Json>[]} */
const columns = [
  {
    title: "Model",
    cell: (one) => [
      modelLink(one.id),
      el("small.narrow-only", {}, next(one) && ["then ", next(one)]),
    ],
  },
  { title: "Seller", cell: ({ seller }) => seller, style: "soft wide-only" },
  {
    title: "Shutdown",
    cell: ({ shutdown_on: day, was }) => [
      day,
      el("small", {}, ageText(day)),
      was && el("small", {}, `was ${was}`),
    ],
  },
  {
    title: "Successor",
    cell: (one) => next(one) ?? missing("none is named"),
    style: "wraps wide-only",
  },
  { title: "Source", cell: ({ source }) => source, style: "soft wide-only" },
];

bindForm(formById("filters"), ({ q, seller, when }) =>
  redraw(
    byId("results"),
    () => load("site-data/shutdowns.json"),
    (/** @type {any[]} */ all) => {
      const [terms, lives] = [
        termsOf(q),
        when === "past" ? ["ended"] : when === "ahead" ? ["ending", "live"] : ["ending"],
      ];
      const found = all.filter(
        (one) =>
          lives.includes(lifeOf(one.shutdown_on)) &&
          soldBy(seller, one) &&
          holdsAll(spaced(`${one.id} ${one.seller}`), terms),
      );
      found.sort(
        (a, b) =>
          (when === "past" ? -1 : 1) * a.shutdown_on.localeCompare(b.shutdown_on) ||
          a.resale - b.resale,
      );
      fill(byId("count"), counted(found.length, "model"));
      return found.length
        ? pagedTable("Shutdown table", columns, found, 50)
        : el("p.panel.muted", {}, "No shutdown matches.");
    },
  ),
);

fill(
  byId("snippets"),
  snippet("Atom", new URL("shutdowns.atom", feedUrl).href, "shutdowns.atom"),
  snippet(
    "In CI",
    command("ratecard", "pin", "--check", "--shutdown-within", "30", "--feed", feedUrl),
  ),
);
