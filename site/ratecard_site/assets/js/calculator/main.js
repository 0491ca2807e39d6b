import { announce, byId, el, fill } from "../shared/dom.js";
import { load } from "../shared/feed.js";
import { findOffer } from "../shared/offers.js";
import { bindForm, remember } from "../shared/url-state.js";
import { bindPicker } from "./picker.js";
import { PLANS, breakEven, pricePlan } from "./plans.js";
import { results } from "./results.js";

const form = byId("workload");
let chosen;
let latest;

function readWorkload() {
  const number = (name) => [name, form.elements[name].valueAsNumber];
  const counts = ["prefix", "input", "output", "calls", "reads"].map(number);
  return { ...Object.fromEntries(counts), lifetime: form.elements.lifetime.value };
}

function priced(offer, terms, workload) {
  const costs = PLANS.map((plan) => [plan.key, pricePlan(offer.row, terms, workload, plan)]);
  return {
    ...offer,
    costs: Object.fromEntries(costs),
    even: breakEven(offer.row, terms, workload),
  };
}

function refuse({ labels, min, max }) {
  const range = [min, max].map((limit) => Number(limit).toLocaleString("en-US")).join(" to ");
  announce("problem", `“${labels[0].textContent.trim()}” must be a whole number from ${range}.`);
  fill(byId("results"));
}

async function show() {
  if (!chosen) return;
  const turn = (latest = Symbol());
  const [terms, ...found] = await Promise.all([
    load("site-data/terms.json"),
    ...chosen.map(findOffer),
  ]);
  if (turn !== latest) return;
  const invalid = form.querySelector("input:invalid");
  if (invalid) return refuse(invalid);

  const workload = readWorkload();
  const unknown = chosen.filter((_, place) => !found[place].offer);
  announce("problem", unknown.length > 0 && `The feed has no price for ${unknown.join(", ")}.`);
  const models = found.flatMap(({ offer }, place) =>
    offer ? [{ place, ...priced(offer, terms[offer.terms], workload) }] : [],
  );
  const empty = el("p.panel.muted", {}, "Add a model to price this workload.");
  const wasOpen = document.querySelector("details[open]");
  fill(byId("results"), models.length ? results(models, workload) : empty);
  if (wasOpen) document.querySelector("details")?.setAttribute("open", "");
}

bindForm(form, show);
// The example models move with the feed, so a link to an edited workload names them.
form.addEventListener("input", () => chosen?.length && remember("model", chosen));
bindPicker((ids) => {
  chosen = ids;
  show();
});
