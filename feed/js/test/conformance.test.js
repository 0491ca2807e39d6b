import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as ratecard from "ratecard";
import { summary } from "./summary.js";

const path = new URL("../../ratecard/billing/conformance.json", import.meta.url);
const { feed, calls } = JSON.parse(readFileSync(path, "utf8"));
const table = await ratecard.PriceTable.load(feed);

for (const { name, model, usage, conditions, error, ...expected } of calls) {
  test(name, () => {
    const price = () => table.cost(model, usage, conditions);
    if (error) return assert.throws(price, ratecard[error]);
    assert.deepEqual(summary(price()), expected);
  });
}
