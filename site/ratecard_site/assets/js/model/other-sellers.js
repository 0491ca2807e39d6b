// The same model elsewhere, set against the lab's own price.

import { el, section } from "../shared/dom.js";
import { difference, figure, missing } from "../shared/figures.js";
import { STATUSES, modelLink, statusBadge, tag } from "../shared/labels.js";
import { pagedTable } from "../shared/table.js";

export function otherSellers(offer, others) {
  if (!others.length) return null;
  const offers = [offer, ...others];
  const lab = offers.find(({ row }) => !row.resale);
  const rank = (one) => (one === lab ? -2 : one === offer ? -1 : STATUSES.indexOf(one.row.status));
  const input = ({ row }) => Number(row.rates.input ?? Number.MAX_VALUE);
  offers.sort((a, b) => rank(a) - rank(b) || input(a) - input(b));

  const status = ({ row, confirmedOn }) => statusBadge(row.status, confirmedOn);
  const gap = (one, name) => one !== lab && difference(one.row.rates[name], lab.row.rates[name]);
  const rateColumns = (title, name) => [
    {
      title,
      cell: (one) => [
        figure(one.row.rates[name]),
        lab && el("small.narrow-only", {}, gap(one, name)),
      ],
      style: "number",
    },
    lab && {
      title: [el("span.unseen", {}, `${title} `), "vs lab"],
      cell: (one) => one !== lab && (gap(one, name) ?? missing("not comparable")),
      style: "number wide-only",
    },
  ];
  const columns = [
    {
      title: "Offer",
      cell: (one) => [
        modelLink(one.id),
        tag(one.row.resale ? "resale" : "lab"),
        one === offer && tag("this page"),
        el("small.narrow-only", {}, status(one)),
      ],
    },
    ...rateColumns("Input", "input"),
    ...rateColumns("Output", "output"),
    { title: "Status", cell: status, style: "wide-only" },
  ];
  return section(
    "Other sellers",
    intro(lab),
    pagedTable("Offers", columns.filter(Boolean), offers, 12),
  );
}

function intro(lab) {
  const order = "The best evidence comes first, then the lowest input rate.";
  if (!lab) return `The feed has no lab’s own price to compare with. ${order}`;
  const retired = lab.row.status === "retired" ? "last price, now retired" : "price";
  return `Base rates against the lab’s ${retired}. ${order}`;
}
