// Price a call from a file that `ratecard pin --flat` wrote, in Node with no package:
//   node price_call.mjs PIN MODEL '{"input": 200, "cache_read": 9000, "output": 50}' [TIER] [DAY]
// Each token is counted under one rate only, so `input` leaves out what was cached.
import { readFileSync } from "node:fs";

// Number would round, so an amount is a BigInt of 10^-40 dollars.
function exact(rate) {
  const [whole, fraction = ""] = rate.split(".");
  return BigInt(whole + fraction.padEnd(40, "0"));
}

function cost(pin, model, counts, tier = "standard", day = today(), region = "global") {
  const used = Object.entries(counts).filter(([, n]) => n);
  const prompt = used.reduce((sum, [name, n]) => sum + (/^(input|cache_)/.test(name) ? n : 0), 0);
  const entry = pin.prices
    .filter((one) => one.id === pin.ids[model] && one.tier === tier && one.region === region)
    .filter((one) => (one.from ?? "") <= day && day < (one.until ?? "9999"))
    .findLast((one) => one.above_tokens < Math.max(prompt, 1));
  // A missing rate is unknown, and never means free.
  if (!entry || used.some(([name]) => !entry.rates[name])) throw new Error(`no price for ${model}`);
  const tokens = used.reduce((sum, [name, n]) => sum + exact(entry.rates[name]) * BigInt(n), 0n);
  const total = tokens / 1_000_000n + exact(entry.per_call ?? "0");
  return `${total}`.padStart(41, "0").replace(/\d{40}$/, ".$&").replace(/\.?0*$/, "");
}

const today = () => new Date().toISOString().slice(0, 10);
const [path, model, counts, ...when] = process.argv.slice(2);
console.log(cost(JSON.parse(readFileSync(path, "utf8")), model, JSON.parse(counts), ...when));
