// An id with no row: say why if a gate withheld it, and offer the rows that it may have meant.
import { el, section } from "../shared/dom.js";
import { loadSearch } from "../shared/index.js";
import { modelLink } from "../shared/labels.js";

/** @param {string} id @param {import("../shared/types.js").Json | undefined} hold */
export async function notFound(id, hold) {
  const near = id.trim() ? (await loadSearch()).ranked(id).slice(0, 10) : [];
  const why = hold
    ? `It is withheld since ${hold.since}, until someone reviews it: ${hold.reason}.`
    : "The feed has no row with this id.";
  return [
    el("h1", {}, id ? `No price for ${id}` : "No model was named"),
    el("p.lede", {}, id ? `${why} ` : null, el("a", { href: "./" }, "Search all prices"), "."),
    near.length > 0 &&
      section(
        "Did you mean",
        null,
        el(
          "ul",
          {},
          near.map((row) => el("li", {}, modelLink(row.id))),
        ),
      ),
  ];
}
