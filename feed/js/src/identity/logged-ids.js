/** Taking apart a model id as it appears in a log. */
import { UnknownModel } from "../errors.js";
import { shown, whole } from "../plain.js";
import { TABLES } from "../tables.js";
import {
  identify,
  isRegionalEndpoint,
  labOf,
  rewritten,
  rowId,
  sellerName,
  traitsOf,
} from "./names.js";
import { splitRegion, widening } from "./regions.js";

const { logged_ids: IDS, bedrock: BEDROCK, sellers: SELLERS } = TABLES.identity;
const ROUTES = new RegExp(`^(?:(?:${IDS.routes.join("|")})/)+`);

/**
 * Say what an id holds, without looking at any feed. `id` is the row that would price it.
 * @param {string} name @param {string} [provider] Stands over what the id says.
 */
export function readId(name, provider = "") {
  let { seller, spelled, isRegional } = splitSeller(name, provider && sellerName(provider));
  let region = "";
  let tier = "";
  const arn = whole(BEDROCK.arn).exec(spelled);
  const path = whole(IDS.vertex_path).exec(spelled);
  if (arn) {
    if (!["foundation-model", "inference-profile"].includes(arn[2])) throw opaque(name);
    [seller, region, spelled] = [seller || "bedrock", arn[1], arn[3]];
  } else if (path) {
    [seller, region, spelled] = [seller || "vertex", path[1] ?? "", path[2]];
  } else if (/^(projects|tunedmodels)\//.test(spelled)) {
    throw opaque(name);
  } else if (spelled.startsWith("models/")) {
    [seller, spelled] = [seller || "google", spelled.slice("models/".length)];
  }
  seller ||= sellerByForm(spelled);
  if (traitsOf(seller).region_in_id) {
    const [inId, rest] = splitRegion(spelled);
    [region, spelled] = [inId || region, rest];
  }
  // An ARN's cloud region says more than a profile's geography, if it lies within it.
  const profile = identify(seller, spelled).region;
  if (profile && !(region && widening(region).includes(profile))) region = profile;
  spelled = spelled.replace(/^(ft:[^:]+):.*$/, "$1");
  if (seller === "openrouter" && spelled.endsWith(":batch")) {
    [spelled, tier] = [spelled.slice(0, -":batch".length), "batch"];
  }
  const { model, spelling } = identify(seller, spelled);
  const offerer = seller || labOf(model);
  region ||= isRegional ? "regional" : "";
  return { id: rowId(offerer, model), model, seller, offerer, spelled, spelling, region, tier };
}

/**
 * Give the name and seller to try where `[1m]` or a routing suffix has no row of its own.
 * @param {string} name @param {string} seller @returns {[string, string] | undefined}
 */
export function withoutSuffix(name, seller) {
  const lowered = name.trim().toLowerCase();
  const suffix = Object.keys(IDS.suffixes).find((one) => lowered.endsWith(one));
  return suffix ? [lowered.slice(0, -suffix.length), seller || IDS.suffixes[suffix]] : undefined;
}

/** @param {string} name @param {string} seller */
function splitSeller(name, seller) {
  const spelled = rewritten(name.trim().toLowerCase().replace(ROUTES, ""), IDS.rewrites);
  const [first, ...rest] = spelled.split("/");
  // Perplexity's API for other labs' models has prices of its own.
  const prefix = first === "perplexity" && rest.length > 1 ? "perplexity-agent" : first;
  const isResource = IDS.resources.some((/** @type {string} */ start) => spelled.startsWith(start));
  if (!rest.length || isResource || (seller && seller !== sellerName(prefix))) {
    return { seller, spelled, isRegional: false };
  }
  return {
    seller: sellerName(prefix),
    spelled: rest.join("/").replace(ROUTES, ""),
    isRegional: isRegionalEndpoint(prefix),
  };
}

/** @param {string} spelled */
function sellerByForm(spelled) {
  const found = Object.entries(SELLERS).find(
    ([, { id_form }]) => id_form && whole(id_form).test(spelled),
  );
  return (
    found?.[0] ??
    (spelled.includes("@") ? "vertex" : whole(BEDROCK.id).test(spelled) ? "bedrock" : "")
  );
}

/** @param {string} name */
const opaque = (name) =>
  new UnknownModel(
    `${shown(name)} does not say which model it runs. Give it an alias with registerAlias`,
  );
