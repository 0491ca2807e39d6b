// A workload's cost under each plan. A plan that lacks a rate is refused, never priced at zero.

import Big from "../../vendor/big.js/big.js";
import { dollars } from "../shared/figures.js";
import { rateName } from "../shared/labels.js";
import { quote } from "./quote.js";

export const PLANS = [
  { key: "plain", name: "Plain", tier: "", cached: false },
  { key: "cached", name: "Cached", tier: "", cached: true },
  { key: "batch", name: "Batch", tier: "batch", cached: false },
  { key: "both", name: "Cached in batch", tier: "batch", cached: true },
];

const writeRate = ({ lifetime }) => (lifetime ? `cache_write_${lifetime}` : "cache_write");

/** The first call writes the prefix, the next `reads` read it, and so on. */
export const writesOf = ({ calls, reads }) => Math.ceil(calls / (reads + 1));

/** What each rate bills. */
function meters(workload, cached) {
  const { prefix, input, output, calls } = workload;
  const writes = writesOf(workload);
  const prompt = cached
    ? [
        ["input", Big(input).times(calls)],
        [writeRate(workload), Big(prefix).times(writes)],
        ["cache_read", Big(prefix).times(calls - writes)],
      ]
    : [["input", Big(prefix + input).times(calls)]];
  return [...prompt, ["output", Big(output).times(calls)]].filter(([, count]) => count.gt(0));
}

/** Give `{ total, lines, notes }`, or `{ refusal }` with the reason. */
export function pricePlan(row, terms, workload, { tier, cached }) {
  const quoted = quote(row, terms, tier, workload.prefix + workload.input);
  if (!quoted) return { refusal: "no batch price" };
  const billed = meters(workload, cached);
  if (quoted.rate("request_per_call")?.amount.gt(0)) {
    billed.push(["request_per_call", Big(workload.calls)]);
  }
  const lines = [];
  const notes = [...quoted.notes];
  for (const [name, count] of billed) {
    const rate = quoted.rate(name);
    if (!rate) {
      const excluded = tier && terms.noCacheInBatch && name.startsWith("cache_");
      return { refusal: excluded ? "no caching in batch" : `no rate for ${rateName(name)}` };
    }
    const amount = count
      .times(rate.amount.toFixed())
      .times(name.endsWith("_per_call") ? 1 : "1e-6");
    lines.push({ name, count, rate: rate.amount.toFixed(), amount, derived: rate.how.length > 0 });
    if (rate.how.length) {
      const what = `${tier && "batch "}${rateName(name)} at ${dollars(rate.amount.toFixed())}`;
      notes.push(`${what} is derived: ${rate.how.join("; ")}`);
    }
  }
  return { total: lines.reduce((sum, { amount }) => sum.plus(amount), Big(0)), lines, notes };
}

/**
 * How caching compares at standard rates: the cost of a plain, a writing and a reading call,
 * where the averages cross, and the fewest reads per write that save money (null if none do).
 */
export function breakEven(row, terms, workload) {
  const cost = (plan, calls) => pricePlan(row, terms, { ...workload, calls, reads: 1 }, plan).total;
  const [plain, write, pair] = [cost(PLANS[0], 1), cost(PLANS[1], 1), cost(PLANS[1], 2)];
  if (!plain || !write || !pair) return null;
  const read = pair.minus(write);
  const [premium, saving] = [write.minus(plain), plain.minus(read)];
  const calls = { plain, write, read };
  if (saving.lte(0)) return { ...calls, crossing: null, reads: null };
  if (premium.lt(0)) return { ...calls, crossing: 0, reads: 0 };
  const crossing = premium.div(saving);
  return {
    ...calls,
    crossing: crossing.toNumber(),
    reads: crossing.round(0, Big.roundDown).toNumber() + 1,
  };
}
