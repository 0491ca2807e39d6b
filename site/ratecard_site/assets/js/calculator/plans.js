// A workload's cost under each plan, as `ratecard cache plan` works it out. The client gives every
// rate. A plan that lacks one is refused, never priced at zero.
import { Decimal, UnknownRate, UnknownTier } from "ratecard";
import { today } from "../shared/age.js";
import { count } from "../shared/figures.js";
import { rateName } from "../shared/labels.js";

/** @import { Decimal as Amount, Json, Offer } from "../shared/types.js" */
/** @import { PriceTable, Quote } from "ratecard" */
/** @typedef {{ prefix: number, input: number, output: number, calls: number, reads: number, lifetime: string }} Workload */
/** @typedef {{ name: string, count: Amount, rate: Amount, amount: Amount, derived: boolean }} Line */
/** @typedef {{ total?: Amount, lines?: Line[], notes?: string[], refusal?: string, lifetime?: string, breakEven?: Amount, savedPerRead?: Amount }} Priced */

export const PLANS = [
  { key: "plain", name: "Plain", tier: "standard", cached: false },
  { key: "cached", name: "Cached", tier: "standard", cached: true },
  { key: "batch", name: "Batch", tier: "batch", cached: false },
  { key: "both", name: "Cached in batch", tier: "batch", cached: true },
];
const STORAGE = "cache_storage_per_mtok_hour";

class Refusal extends Error {}

/** The first call writes the prefix, the next `reads` read it, and so on. @param {Workload} workload */
export const writesOf = ({ calls, reads }) => Math.ceil(calls / (reads + 1));

/** Say why the model cannot take one call of the workload, if its limits are known.
 * @param {Offer} offer @param {Workload} workload */
export function overLimit({ maxInput = Infinity, facts }, { prefix, input, output }) {
  if (prefix + input > maxInput) return `takes at most ${count(maxInput)} tokens of input`;
  return (
    output > facts.max_output_tokens &&
    `gives at most ${count(facts.max_output_tokens)} tokens of output`
  );
}

/** Price today, in the region and tier that the id names.
 * @param {PriceTable} table @param {Offer} offer @param {Workload} workload @param {(typeof PLANS)[0]} plan @returns {Priced} */
export function pricePlan(table, offer, workload, { tier, cached }) {
  const { prefix, input, output, calls } = workload;
  try {
    const quote = table.quote(offer.askedAs ?? offer.id, {
      tier: tier === "batch" ? tier : offer.tier,
      region: offer.region,
      at: today(),
      promptTokens: prefix + input,
    });
    if (quote.missing.length) throw new Refusal(quote.missing.map(({ text }) => text).join("; "));
    /** @type {Priced & { counts: [string, number, number][] }} */
    const { counts, ...cache } = cached
      ? withCache(table, quote, workload)
      : { counts: [["input", prefix + input, calls]] };
    counts.push(
      ["output", output, calls],
      ["request_per_call", quote.get("request_per_call")?.gt(0) ? 1 : 0, calls],
    );
    const lines = counts
      .filter(([, each, times]) => each && times)
      .map(([name, each, times]) => line(quote, name, Decimal(each).times(times)));
    const notes = [...quote.notes, ...quote.assumptionsFor(lines.map(({ name }) => name))]
      .filter(({ code }) => code !== "resale")
      .map(({ code, text }) =>
        code === "derived_rate" && tier === "batch" ? `in batch, ${text}` : text,
      );
    if (quote.aboveTokens)
      notes.push(`a prompt above ${count(quote.aboveTokens)} tokens pays long-context rates`);
    return {
      ...cache,
      total: lines.reduce((sum, { amount }) => sum.plus(amount), Decimal(0)),
      lines,
      notes: [...notes, ...(cache.notes ?? [])],
    };
  } catch (error) {
    if (error instanceof UnknownTier) return { refusal: "no batch price" };
    if (error instanceof Refusal || error instanceof UnknownRate) return { refusal: error.message };
    throw error;
  }
}

/** @param {Quote} quote @param {string} name */
function rateOf(quote, name) {
  const rate =
    quote.get(name) ?? (name === STORAGE ? quote.rules.value("storage", name)?.amount : undefined);
  if (!rate) throw new Refusal(`no rate for ${rateName(name)}`);
  return rate;
}

/** @param {Quote} quote @param {string} name @param {Amount} count @returns {Line} */
function line(quote, name, count) {
  const rate = rateOf(quote, name);
  const derived =
    !quote.get(name) || quote.assumptionsFor([name]).some(({ code }) => code === "derived_rate");
  return {
    name,
    count,
    rate,
    amount: count.times(rate).times(name.endsWith("_per_call") ? 1 : "1e-6"),
    derived,
  };
}

/** A host has a longer lifetime only if it prices it. @param {Quote} listed @returns {Json[]} */
function lifetimesOf(listed) {
  const isLab = ["anthropic", "openai"].includes(listed.provenance.seller);
  return listed.rules.cacheTerms.lifetimes.filter(
    (/** @type {Json} */ { write_rate: name }) =>
      isLab || !name.startsWith("cache_write_") || (listed.get(name) && !(name in listed.derived)),
  );
}

/** Each count is a rate's name, tokens, and how many times they are billed.
 * @param {PriceTable} table @param {Quote} quote @param {Workload} workload
 * @returns {Priced & { counts: [string, number, number][] }} */
function withCache(table, quote, workload) {
  const { prefix, input, calls } = workload;
  const [read, fresh, { block, notes }] = [
    quote.get("cache_read"),
    quote.rate("input"),
    quote.rules.cacheTerms,
  ];
  const minimum =
    quote.rules.value("minimum", "cache_min_tokens")?.amount.toNumber() ??
    table.facts(quote.rowId).cacheMinTokens;
  if (!read) throw new Refusal("no caching in batch");
  if (read.gte(fresh)) throw new Refusal("no cache discount");
  if (prefix < (minimum || block))
    throw new Refusal(`a prefix under ${count(minimum || block)} tokens is not cached`);
  const offered = lifetimesOf(table.quote(quote.rowId));
  const lifetime = offered.find(({ name }) => !workload.lifetime || name === workload.lifetime);
  if (!lifetime)
    throw new Refusal(
      `no ${workload.lifetime} cache; it has ${offered.map(({ name }) => name).join(", ")}`,
    );

  const [cached, writes, write] = [
    prefix - (prefix % block),
    writesOf(workload),
    rateOf(quote, lifetime.write_rate),
  ];
  // Making a stored cache answers no call, so every call is a read.
  const premium = lifetime.is_stored
    ? write.plus(rateOf(quote, STORAGE))
    : write.gt(fresh)
      ? write.minus(fresh)
      : Decimal(0);
  return {
    counts: [
      ["input", prefix - cached + input, calls],
      [lifetime.write_rate, cached, writes],
      [STORAGE, cached, lifetime.is_stored ? writes : 0],
      ["cache_read", cached, lifetime.is_stored ? calls : calls - writes],
    ],
    lifetime: lifetime.name,
    breakEven: premium.div(fresh.minus(read)),
    savedPerRead: fresh.minus(read).times(cached).times("1e-6"),
    notes: [
      ...notes,
      minimum
        ? `the shortest prefix that is cached has ${count(minimum)} tokens`
        : "the minimum prefix is not known; a shorter one is not cached",
      ...(block > 1
        ? [`the prefix is cached in blocks of ${block} tokens, and the rest is input`]
        : []),
      ...(lifetime.is_stored
        ? ["each cache is made at the input rate, and stored for one hour"]
        : []),
    ],
  };
}
