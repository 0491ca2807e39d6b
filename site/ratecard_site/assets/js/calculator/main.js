import { announce, byId, el, fieldOf, fill, formById } from "../shared/dom.js";
import { redraw } from "../shared/feed.js";
import { count } from "../shared/figures.js";
import { findOffer, tableOf } from "../shared/offers.js";
import { bindForm, remember } from "../shared/url-state.js";
import { MOST, readCount } from "./counts.js";
import { bindPicker } from "./picker.js";
import { PLANS, overLimit, pricePlan } from "./plans.js";
import { results } from "./results.js";

/** @import { Workload } from "./plans.js" */

const LEAST = { prefix: 0, input: 0, output: 0, calls: 1, reads: 0 };
const form = formById("workload");
/** @type {string[] | undefined} */
let chosen;
let showsAddends = false;

/** Give nothing, and say why beside the fields, if a count cannot be read. @returns {Workload | undefined} */
function readWorkload() {
  const counts = Object.entries(LEAST).map(([name, least]) => {
    const field = fieldOf(form, name);
    const value = readCount(field.value);
    const isValid = Number.isInteger(value) && value >= least && value <= MOST;
    const label = field.labels?.[0].textContent?.trim();
    field.setCustomValidity(
      isValid
        ? ""
        : `“${label}” must be a whole number from ${least} to ${count(MOST)}, such as 20000, 20,000 or 20k.`,
    );
    return [name, value];
  });
  const invalid = /** @type {HTMLInputElement | null} */ (form.querySelector("input:invalid"));
  announce("problem", invalid?.validationMessage);
  return invalid
    ? undefined
    : { ...Object.fromEntries(counts), lifetime: fieldOf(form, "lifetime").value };
}

/** @param {string} name @param {number} place */
async function modelNamed(name, place) {
  const offer = await findOffer(name);
  return offer && "input" in offer.row.rates
    ? { ...offer, place, table: await tableOf(offer) }
    : undefined;
}

async function show() {
  const [workload, names] = [readWorkload(), chosen];
  if (!names) return;
  await redraw(
    byId("results"),
    () => Promise.all(workload ? names.map(modelNamed) : []),
    (found) => {
      if (!workload) return null;
      const unknown = names.filter((_, place) => !found[place]);
      announce(
        "problem",
        unknown.length > 0 && `The feed has no price by the token for ${unknown.join(", ")}.`,
      );
      const models = found
        .filter((one) => !!one)
        .map((one) => {
          const refusal = overLimit(one, workload);
          const costs = PLANS.map((plan) => [
            plan.key,
            refusal ? { refusal } : pricePlan(one.table, one, workload, plan),
          ]);
          return { ...one, costs: Object.fromEntries(costs) };
        });
      return models.length
        ? results(models, workload, showsAddends)
        : el("p.panel.muted", {}, "Add a model to price this workload.");
    },
  );
}

byId("results").addEventListener(
  "toggle",
  ({ target }) => (showsAddends = /** @type {HTMLDetailsElement} */ (target).open),
  { capture: true },
);
bindForm(form, show);
// The example models move with the feed, so a link to an edited workload names them.
form.addEventListener("input", () => chosen?.length && remember("model", chosen));
fill(byId("results"), el("p.loading", {}, "Loading…"));
bindPicker((ids) => {
  chosen = ids;
  show();
});
