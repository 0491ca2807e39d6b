import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { inspect } from "node:util";
import { PriceTable } from "ratecard";

const VECTORS = new URL("../../ratecard/billing/conformance.json", import.meta.url);
const FEED = JSON.stringify(JSON.parse(readFileSync(VECTORS, "utf8")).feed);

test("a download is checked against its hash, and an error holds no secret", async (t) => {
  const files = {
    "/prices.json?token=hush": FEED,
    "/SHA256SUMS?token=hush": `${createHash("sha256").update(FEED).digest("hex")}  prices.json\n`,
  };
  const server = createServer(({ url, headers }, reply) => {
    const isKnown = headers.authorization === `Basic ${btoa("me:hush")}`;
    reply.writeHead(!isKnown ? 401 : files[url] ? 200 : 404).end(files[url]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const refused = (url, words) =>
    assert.rejects(PriceTable.load(url), (error) => {
      assert.match(error.message, words);
      return !inspect(error).includes("hush");
    });

  const url = `http://me:hush@${host}/prices.json?token=hush`;
  assert.equal((await PriceTable.load(url)).quote("o3").rowId, "o3");
  files["/prices.json?token=hush"] += " ";
  await refused(url, /published hash/);
  await refused(`http://${host}/prices.json?token=hush`, /HTTP 401/);
  await refused(`http://me:hush@${host}x/prices.json?token=hush`, /cannot read/);
});
