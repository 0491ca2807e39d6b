/** Who sells a model, who made it, and which spellings mean the same one. */
import { lookUp, whole } from "../plain.js";
import { TABLES } from "../tables.js";

const { sellers: SELLERS, labs: LABS, model_names: NAMES, bedrock: BEDROCK } = TABLES.identity;
const FAMILIES = Object.entries(LABS).map(([lab, { family }]) => ({
  lab,
  pattern: new RegExp(`^(?:${family})(?![a-z])`),
}));
const PROFILE = new RegExp(`^(regional|${BEDROCK.profiles.join("|")})\\.(?=[a-z0-9-]+\\.)`);
const LATEST = whole(NAMES.latest);

/** @param {string} seller @returns {import("../types.js").Json} */
export const traitsOf = (seller) => lookUp(SELLERS, seller) ?? {};

/** @param {string} provider */
const slug = (provider) =>
  provider
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");

/** Give the feed's name for a provider. @param {string} provider */
export function sellerName(provider) {
  const name = slug(provider);
  const sellers = Object.entries(SELLERS);
  const found =
    sellers.find(([, seller]) => seller.aliases?.includes(name)) ??
    sellers.find(([, seller]) => seller.alias_prefix && name.startsWith(seller.alias_prefix));
  return found?.[0] ?? name;
}

/** @param {string} provider @returns {boolean} */
export const isRegionalEndpoint = (provider) =>
  !!traitsOf(sellerName(provider)).regional_aliases?.includes(slug(provider));

/** @param {string} model */
export function labOf(model) {
  const name = model.slice(model.lastIndexOf("/") + 1);
  return FAMILIES.find(({ pattern }) => pattern.test(name))?.lab ?? "";
}

/** A lab's own offer has a bare id. @param {string} seller @param {string} model */
export const rowId = (seller, model) =>
  seller && !model.includes("/") && labOf(model) === seller ? model : `${seller}/${model}`;

/** @param {string} name @param {string[][]} [rewrites] */
export const rewritten = (name, rewrites = []) =>
  rewrites.reduce((text, [from, to]) => text.replace(new RegExp(from, "g"), to), name);

/** Tell a label such as `auto` from a name. @param {string} name */
export const isGeneric = (name) =>
  name.split(/[-_:. /]+/).every((word) => NAMES.generic_words.includes(word));

/**
 * Read an id as `seller` writes it. Its `spelling` keeps a date or host that might carry another price.
 * @param {string} seller @param {string} name
 */
export function identify(seller, name) {
  const path = name.trim().toLowerCase().replace(/^~/, "").split("/");
  const last = path.pop() ?? "";
  const profile = seller === "bedrock" ? PROFILE.exec(last) : null;
  let [model, spelling] = normalized(
    rewritten(last.slice(profile?.[0].length), traitsOf(seller).rewrites),
  );
  if (path.length && traitsOf(seller).path_is_name) {
    const joined = [...path, spelling].join("/").replaceAll("_", "-");
    model = spelling = joined.startsWith(`${seller}/`) ? joined.slice(seller.length + 1) : joined;
  } else if (path.length) {
    const lab = labOf(model);
    const silent = [seller, lab, ...(LABS[lab]?.paths ?? []), ...NAMES.empty_paths];
    spelling = [...path.filter((part) => !silent.includes(part)), spelling].join("/");
  }
  return { model, spelling, region: profile?.[1] ?? "" };
}

/** Give a name without and with its date. @param {string} spelled */
function normalized(spelled) {
  const name = rewritten(spelled.replace(/[_ ]/g, "-"), NAMES.rewrites);
  const latest = LATEST.exec(name);
  if (latest) return [latest[1], latest[1]];
  const date = /-(20\d\d)-?(\d\d)-?(\d\d)$/.exec(name);
  if (!date || !LABS[labOf(name)]?.dates_are_aliases) return [name, name];
  const stem = name.slice(0, date.index);
  const dated = `${stem}-${date.slice(1).join(stem.startsWith("claude") ? "" : "-")}`;
  return [NAMES.own_price.includes(dated) ? dated : stem, dated];
}
