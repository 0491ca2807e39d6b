// Every seller of one model, set against the lab's own price.
import { el, fill, focusOn, section } from "../shared/dom.js";
import { counted, difference } from "../shared/figures.js";
import { isUsual } from "../shared/index.js";
import { lifeTag, modelLink, statusBadge, tags } from "../shared/labels.js";
import { priceColumns, sortedPrices } from "../shared/price-columns.js";
import { billedBy, ratesNow } from "../shared/price-text.js";
import { pagedTable } from "../shared/table.js";
import { remember } from "../shared/url-state.js";

/** @import { Column, Offer } from "../shared/types.js" */

/** @param {Offer[]} offers @param {string} [id] The offer whose page this is. */
export function otherSellers(offers, id) {
  if (offers.every((offer) => offer.id === id)) return null;
  const lab = offers.find(({ resale }) => !resale);
  const place = (/** @type {Offer} */ one) =>
    one === lab ? 0 : one.id === id ? 1 : isUsual(one) ? 2 : 3;
  const all = sortedPrices(offers, "input").sort((a, b) => place(a) - place(b));
  const usual = all.filter((one) => place(one) < 3);
  const holder = el("div");

  /** @param {string} name @param {string} value @param {string} focus */
  function choose(name, value, focus) {
    remember(name, value ? [value] : []);
    show();
    focusOn(holder, focus);
  }

  /** @param {Offer} one @param {string} side */
  function gap(one, side) {
    const name = billedBy(one, side);
    return (
      lab && one !== lab && el("small", {}, difference(ratesNow(one)[name], ratesNow(lab)[name]))
    );
  }

  /** @param {Offer} one */
  const heading = (one) => [
    modelLink(one.id),
    tags(!one.resale && "lab", one.id === id && "this page"),
    lifeTag({ ...one, labShutdownOn: undefined }),
    el("small.narrow-only", {}, statusBadge(one)),
  ];

  function show() {
    const given = new URLSearchParams(location.search);
    const [sort, shown] = [
      given.get("sort") ?? "",
      given.get("all") || !usual.length ? all : usual,
    ];
    const sortBy = (/** @type {string} */ next) =>
      choose("sort", next, `[data-sort=${(next || sort).replace("-", "")}]`);
    /** @type {Column<Offer>[]} */
    const columns = priceColumns(sort, sortBy)
      .filter(({ key }) => !key.startsWith("seller"))
      .map(({ key, cell, ...column }) => ({
        ...column,
        cell: key === "model" ? heading : (one) => [cell(one), /put$/.test(key) && gap(one, key)],
      }));
    const onclick = () => choose("all", "1", ".sheet");
    const note = shown.length < all.length && [
      `${counted(all.length - shown.length, "offer")} hidden: free, ended, or not from an established seller.`,
      el("button.quiet", { type: "button", onclick }, "Show all"),
    ];
    fill(
      holder,
      note && el("p.aside", {}, note),
      pagedTable("Offers", columns, sortedPrices(shown, sort), 20),
    );
  }

  show();
  const against = lab
    ? `Base rates against the lab’s ${lab.status === "retired" ? "last price, now retired" : "price"}.`
    : "The feed has no lab’s own price to compare with.";
  return section(
    id ? "Other sellers" : "Sellers",
    `${against} Hosts may serve a model at different precision or speed.`,
    holder,
  );
}
