/** Which wider regions stand in for one that has no price of its own. */
import { lookUp, whole } from "../plain.js";
import { TABLES } from "../tables.js";

const REGIONS = TABLES.identity.regions;
const KNOWN = whole(REGIONS.known);
/** @type {[RegExp, string[]][]} */
const GEOGRAPHIES = REGIONS.geographies.map((/** @type {[string, string[]]} */ [names, wider]) => [
  whole(names),
  wider,
]);

/** @param {string} region */
const geographies = (region) => GEOGRAPHIES.find(([names]) => names.test(region))?.[1] ?? [];

/** List a region, its geographies and `regional`, narrowest first. @param {string} region */
export function widening(region) {
  const wider = geographies(region);
  // GovCloud is dearer than other regional endpoints.
  return [...new Set([region, ...wider, ...(wider.includes("us-gov") ? [] : ["regional"])])];
}

/** @param {string} name */
export const isRegion = (name) =>
  name === "global" || KNOWN.test(name) || geographies(name).length > 0;

/** Split `eu/gpt-4o` into `eu` and the rest. @param {string} name @returns {[string, string]} */
export function splitRegion(name) {
  const [first, ...rest] = name.split("/");
  const region = lookUp(REGIONS.aliases, first) ?? first;
  return rest.length && isRegion(region) ? [region, rest.join("/")] : ["", name];
}
