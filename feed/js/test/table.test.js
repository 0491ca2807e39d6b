import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { generateText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { FeedError, InvalidPrice, PriceTable } from "ratecard";

const ROOT = new URL("../../../", import.meta.url);
const read = (path) => JSON.parse(readFileSync(new URL(path, ROOT), "utf8"));
const { feed } = read("feed/ratecard/billing/conformance.json");
const MILLION = { input_tokens: 1_000_000, output_tokens: 0 };

test("a URL gives the feed with the files beside it", async (t) => {
  const { history, facts, ...prices } = feed;
  const files = {
    "/feed/prices.json": prices,
    "/feed/history.json": { schema: "ratecard-history/1", models: history },
    "/feed/facts.json": { schema: "ratecard-facts/1", models: facts },
  };
  const server = createServer(({ url }, reply) =>
    reply.writeHead(files[url] ? 200 : 404).end(JSON.stringify(files[url])),
  ).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const folder = `http://127.0.0.1:${server.address().port}/feed/`;

  const table = await PriceTable.load(`${folder}prices.json`);
  assert.equal(table.cost("o3", MILLION, { at: new Date("2025-06-01") }).total.toFixed(), "10");
  assert.equal(table.history("o3").length, 2);
  assert.equal(table.facts("o3").shutdownOn, "2026-10-01");
  await assert.rejects(PriceTable.load(`${folder}none.json`), FeedError);
  await assert.rejects(PriceTable.load(`${folder}prices.json`, { maxBytes: 100 }), FeedError);
});

test("a pin of the first release loads, and an edited one does not", async () => {
  const path = "tests/released/ca61c18/pin.json";
  const pin = read(path);
  const [id] = Object.keys(pin.models);
  const table = await PriceTable.load(new URL(path, ROOT));
  assert.equal(table.quote(id).rate("input").toFixed(), pin.models[id].rates.input);
  pin.models[id].rates.input = "0.001";
  await assert.rejects(PriceTable.load(pin), FeedError);
});

test("own prices and aliases outrank the feed", async () => {
  const table = await PriceTable.load(feed);
  table.registerModelPrice("gpt-4o", { input: 0.1, output: "0.2" });
  table.registerAlias("prod", "o3");
  assert.equal(table.cost("gpt-4o", { input_tokens: 3 }).total.toFixed(), "0.0000003");
  assert.equal(table.cost("prod", MILLION).rowId, "o3");
  const misspelt = { input: 1, variants: [{ teir: "batch", rates: { input: "0.5" } }] };
  assert.throws(() => table.registerModelPrice("mine", misspelt), InvalidPrice);
});

test("the AI SDK's own result is priced with its cache", async () => {
  const usage = {
    inputTokens: { total: 13_000, noCache: 1000, cacheRead: 10_000, cacheWrite: 2000 },
    outputTokens: { total: 100, text: 100, reasoning: 0 },
  };
  const answer = { content: [{ type: "text", text: "Hi" }], finishReason: { unified: "stop" } };
  const model = new MockLanguageModelV3({ doGenerate: { ...answer, usage, warnings: [] } });
  const result = await generateText({ model, prompt: "Hello" });
  const table = await PriceTable.load(feed);
  for (const given of [result, result.usage, result.totalUsage])
    assert.equal(table.cost("claude-sonnet-4-6", given, { strict: true }).total.toFixed(), "0.015");
});
