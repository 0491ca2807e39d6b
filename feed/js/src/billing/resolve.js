/** Finding the row for an id that is not a row's own. Nothing is matched by likeness. */
import { UnknownModel } from "../errors.js";
import { readId, withoutSuffix } from "../identity/logged-ids.js";
import { identify, isGeneric, rowId } from "../identity/names.js";
import { lookUp, shown } from "../plain.js";

/** @import { Feed } from "../feed/feed.js" */

/**
 * Give the id of the row, in the feed or among the user's `own`, and what the name held.
 * @param {Feed} feed @param {Map<string, unknown>} own @param {string} name @param {string} seller
 * @param {Feed} other The table of units beside that of tokens, or the reverse.
 * @returns {{ id: string, region: string, tier: string }}
 */
export function resolve(feed, own, name, seller, other) {
  const wire = readId(name, seller);
  const { offerer, spelled, spelling, model, id: undated } = wire;

  /** @param {string} id */
  function exists(id) {
    if (own.has(id) || feed.row(id)) return true;
    /** @type {import("../types.js").Json | undefined} */
    const hold = lookUp(feed.header.withheld, id);
    if (hold) throw new UnknownModel(`${id} is withheld since ${hold.since}: ${hold.reason}`);
    if (feed.header.pin?.omitted?.includes(id))
      throw new UnknownModel(`${id} is not pinned, and no pinned row has its price`);
    return false;
  }
  /** @param {string} id @returns {boolean} */
  const listsSpelling = (id) =>
    feed
      .row(id)
      ?.aliases?.some(
        (/** @type {string} */ alias) => identify(offerer, alias).spelling === spelling,
      );

  const exact = [rowId(offerer, spelled), rowId(offerer, spelling)].find(exists);
  if (exact) return { ...wire, id: exact };
  if (exists(undated) && (listsSpelling(undated) || listsSpelling(model))) return wire;
  if (own.has(name)) return { ...wire, id: name };
  exists(name);

  const named = [...new Set([...feed.idsNamed(spelled), ...feed.idsNamed(spelling)])].sort();
  let matches = named.filter((id) => feed.rows[id].seller === offerer);
  const shorter = withoutSuffix(name, seller);
  const isTaken = feed.row(undated) || other.row(undated);
  if (!(matches.length || wire.seller || shorter || isTaken || isGeneric(spelled))) {
    // The lab or another host may sell it too, unless the feed is whole or a pin says not.
    matches = named.filter(
      (id) => !feed.isPartial || lookUp(feed.header.pin?.names, spelled) === id,
    );
  }
  if (matches.length === 1) return { ...wire, id: matches[0] };
  if (!matches.length && shorter) {
    // The seller that a suffix implies may have a row for it.
    return resolve(feed, own, shorter[1] === seller ? shorter[0] : name, shorter[1], other);
  }
  const soldAs = [...new Set([matches, named, feed.idsNamed(model)].find((ids) => ids.length))];
  const advice = soldAs.length
    ? `Choose one of ${soldAs.slice(0, 8).join(", ")}`
    : "A name of your own needs an alias or a price";
  throw new UnknownModel(
    `no price for ${shown(name)}${seller && ` from ${seller}`}. ${advice}`,
    soldAs,
  );
}
