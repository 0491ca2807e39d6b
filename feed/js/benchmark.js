// A warm call beside genai-prices', and the bundle's size. Exits 1 if a target is missed.
//
//     node feed/js/benchmark.js
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { calcPrice } from "@pydantic/genai-prices";
import { buildSync } from "esbuild";
import { PriceTable } from "ratecard";

const CALLS = 20_000;
const table = await PriceTable.load(new URL("../ratecard/data/prices.json", import.meta.url));
const usage = (/** @type {number} */ n) => ({ input_tokens: 1000 + n, output_tokens: 200 });
/** @type {((n: number) => unknown)[]} */
const clients = [
  (n) => table.cost("gpt-4o", usage(n)).total,
  (n) => calcPrice(usage(n), "gpt-4o", { providerId: "openai" })?.total_price,
];

/** @param {(n: number) => unknown} call */
function microseconds(call) {
  const start = performance.now();
  for (let n = 0; n < CALLS; n++) call(n);
  return ((performance.now() - start) * 1000) / CALLS;
}

const turns = Array.from({ length: 9 }, () => clients.map(microseconds));
const [ours, theirs] = clients.map((_, place) => Math.min(...turns.map((turn) => turn[place])));

/** @param {string[]} external */
function gzippedKilobytes(external) {
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL("src/index.js", import.meta.url))],
    ...{ bundle: true, minify: true, format: "esm", write: false, external },
  });
  return gzipSync(outputFiles[0].contents, { level: 9 }).length / 1000;
}

const [kilobytes, withTables] = [["*/tables.js"], []].map(gzippedKilobytes);

console.log(`ratecard      ${ours.toFixed(2)} µs   $${clients[0](0)}`);
console.log(`genai-prices  ${theirs.toFixed(2)} µs   $${clients[1](0)}`);
console.log(`${(theirs / ours).toFixed(1)} times as fast, at least 3`);
console.log(`${kilobytes.toFixed(1)} kB minified and gzipped, with big.js, at most 20`);
console.log(`${withTables.toFixed(1)} kB with the tables of ids, rules and usage shapes`);
process.exitCode = theirs >= 3 * ours && kilobytes <= 20 ? 0 : 1;
