// Every seller of one model, set against the lab's own price.
import { el, fill, focusOn, section } from "../shared/dom.js";
import { difference, figure, missing } from "../shared/figures.js";
import { STATUSES, lifeTag, modelLink, statusBadge, tag } from "../shared/labels.js";
import { headlineText, unitRanges } from "../shared/price-text.js";
import { pagedTable, sortable, sorted } from "../shared/table.js";
import { remember } from "../shared/url-state.js";

/** @import { Column, Offer } from "../shared/types.js" */

/** @param {string | undefined} rate */
const amount = (rate) => (rate === undefined ? null : Number(rate));
/** @param {Offer} offer */
const status = ({ row, confirmedOn }) => statusBadge(row.status, confirmedOn);

/** @param {Offer} offer @param {Offer[]} others */
export function otherSellers(offer, others) {
  if (!others.length) return null;
  const byToken = "input" in offer.row.rates;
  const lab = [offer, ...others].find(({ row }) => !row.resale);
  const unit = unitRanges(offer.row)[0]?.[0];
  const unitPrice = (/** @type {Offer} */ one) =>
    amount(unitRanges(one.byUnit?.row ?? one.row).find(([name]) => name === unit)?.[1]);
  /** @type {Map<string, (one: Offer) => number | null>} */
  const keys = new Map([["price", unitPrice]]);
  for (const name of ["input", "output", "cache_read"])
    keys.set(name, ({ row }) => amount(row.rates[name]));
  const rank = (/** @type {Offer} */ one) =>
    one === lab ? -2 : one === offer ? -1 : STATUSES.indexOf(one.row.status);
  const offers = sorted([offer, ...others], byToken ? "input" : "price", keys).sort(
    (a, b) => rank(a) - rank(b),
  );
  const holder = el("div");

  /** @param {string} sort */
  function show(sort) {
    /** @param {string} next */
    function sortBy(next) {
      remember("sort", next ? [next] : []);
      show(next);
      focusOn(holder, `[data-sort=${(next || sort).replace("-", "")}]`);
    }
    /** @param {string} name @param {string} title @returns {Column<Offer>[]} */
    function rateColumns(name, title) {
      const gap = (/** @type {Offer} */ one) =>
        one !== lab && difference(one.row.rates[name], lab?.row.rates[name]);
      /** @type {Column<Offer>} */
      const against = {
        title: [el("span.unseen", {}, `${title} `), "vs lab"],
        cell: (one) => gap(one) ?? missing("not comparable"),
        style: "number wide-only",
      };
      return [
        {
          ...sortable(name, title, sort, sortBy),
          cell: (one) => [
            figure(one.row.rates[name]),
            lab && el("small.narrow-only", {}, gap(one)),
          ],
          style: "number",
        },
        ...(lab ? [against] : []),
      ];
    }
    /** @type {Column<Offer>[]} */
    const prices = byToken
      ? [
          ...rateColumns("input", "Input"),
          ...rateColumns("output", "Output"),
          {
            ...sortable("cache_read", "Cache read", sort, sortBy),
            cell: ({ row }) => figure(row.rates.cache_read),
            style: "number wide-only",
          },
        ]
      : [
          {
            ...sortable("price", "Price", sort, sortBy),
            cell: (one) => headlineText(one.byUnit?.row ?? one.row),
            style: "wraps",
          },
        ];
    /** @type {Column<Offer>[]} */
    const columns = [
      {
        title: "Offer",
        cell: (one) => [
          modelLink(one.id),
          !one.row.resale && tag("lab"),
          one === offer && tag("this page"),
          lifeTag(one.facts.shutdown_on),
          el("small.narrow-only", {}, status(one)),
        ],
      },
      ...prices,
      { title: "Status", cell: status, style: "wide-only" },
    ];
    fill(holder, pagedTable("Offers", columns, sorted(offers, sort, keys), 12));
  }

  show(new URLSearchParams(location.search).get("sort") ?? "");
  const against = lab
    ? `Base rates against the lab’s ${lab.row.status === "retired" ? "last price, now retired" : "price"}.`
    : "The feed has no lab’s own price to compare with.";
  return section(
    "Other sellers",
    `${others.length + 1} offers, the best attested first. ${against} Hosts may serve a model at different precision or speed.`,
    holder,
  );
}
