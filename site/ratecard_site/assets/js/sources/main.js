import { ageText, isStale } from "../shared/age.js";
import { byId, el, fill, outsideLink } from "../shared/dom.js";
import { header } from "../shared/feed.js";
import { count, counted, missing } from "../shared/figures.js";
import { badge, capitalized, kindText, tag } from "../shared/labels.js";
import { cardTable } from "../shared/table.js";

/** @import { Column, Json } from "../shared/types.js" */

/** Age comes first: a fetch that failed today matters less than a reading from spring. @param {Json} source */
const ageOf = ({ checked }) => (!checked ? "unread" : isStale(checked) ? "stale" : "current");

/** @param {Json} source */
function state(source) {
  const { status, error, unread, checked, failing_since: since, held = [] } = source;
  return [
    badge(ageOf(source)),
    unread && el("small", {}, `${capitalized(unread)}.`),
    status !== "ok" &&
      el(
        "small",
        {},
        `Failed${since ? ` since ${since}` : ""}: ${error}.`,
        checked && " Its last good reading is used.",
      ),
    held.map((/** @type {Json} */ { reason }) => el("small", {}, `Waits for review: ${reason}.`)),
  ];
}

/** @type {Column<Json>[]} */
const columns = [
  {
    title: "Source",
    cell: ({ name, url }) => [
      name,
      URL.canParse(url) && el("small", {}, outsideLink(url, new URL(url).host)),
    ],
  },
  { title: "State", cell: state, style: "wraps" },
  {
    title: "Last read",
    cell: ({ checked }) =>
      checked ? [checked, el("small", {}, ageText(checked))] : missing("never"),
  },
  {
    title: "Capture",
    cell: ({ capture: { url, day, sha256 } = {} }) =>
      day
        ? [
            outsideLink(url, day),
            el(
              "small",
              { title: `SHA-256 ${sha256}` },
              url ? "" : "hash only: ",
              sha256.slice(0, 8),
            ),
          ]
        : missing("none"),
  },
  { title: "Kind", cell: (source) => [kindText(source), source.gateway && tag("gateway")] },
  { title: "Prices", cell: ({ rows }) => (rows ? count(rows) : missing("none")), style: "number" },
  { title: "Licence", cell: ({ license }) => license, style: "soft wraps" },
];

/** @type {Json[]} */
const sources = Object.entries(header.sources).map(([name, source]) => ({ name, ...source }));
sources.sort((a, b) => (b.checked ?? "").localeCompare(a.checked ?? ""));
const [current, stale, unread] = ["current", "stale", "unread"].map(
  (age) => sources.filter((one) => ageOf(one) === age).length,
);
const failed = sources.filter(({ status }) => status !== "ok").length;
const whole = [
  `Of ${counted(sources.length, "source")}, ${current} read in the last ${header.staleAfterDays} days, ${stale} stale and ${unread} never read.`,
  failed > 0 && ` The latest build failed to read ${failed}.`,
];
fill(
  byId("sources"),
  el("p.notice", { class: (stale || failed) && "warn" }, whole),
  cardTable("Sources", columns, sources),
);
