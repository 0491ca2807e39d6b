import { daysSince, isStale } from "../shared/age.js";
import { byId, el, fill, outsideLink } from "../shared/dom.js";
import { header } from "../shared/feed.js";
import { count, counted, missing } from "../shared/figures.js";
import { badge, tag } from "../shared/labels.js";
import { cardTable } from "../shared/table.js";

function state({ status, error, checked }) {
  if (status !== "ok") {
    const stands = checked ? "Its last good reading stands." : "It has never been read.";
    return [badge(status), el("small", {}, error), el("small", {}, stands)];
  }
  return badge(checked && isStale(checked) ? "stale" : "ok");
}

function lastRead({ checked }) {
  if (!checked) return missing("never");
  const age = daysSince(checked);
  return [checked, el("small", {}, age > 0 ? `${counted(age, "day")} ago` : "today")];
}

function name({ name, url }) {
  const host = URL.canParse(url) ? new URL(url).host : null;
  return [name, host && el("small", {}, outsideLink(url, host))];
}

const columns = [
  { title: "Source", cell: name },
  { title: "State", cell: state, style: "wraps" },
  { title: "Last read", cell: lastRead },
  { title: "Kind", cell: ({ kind, gateway }) => [kind, gateway && tag("gateway")] },
  { title: "Rows", cell: ({ rows }) => (rows ? count(rows) : missing("none")), style: "number" },
  { title: "Licence", cell: ({ license }) => license, style: "soft" },
];
const sources = Object.entries(header.sources)
  .map(([name, source]) => ({ name, ...source }))
  .sort((a, b) => a.kind.localeCompare(b.kind));
const stale = `A stale source was last read over ${header.staleAfterDays} days ago.`;

fill(byId("sources"), cardTable("Sources", columns, sources), el("p.footnote", {}, stale));
