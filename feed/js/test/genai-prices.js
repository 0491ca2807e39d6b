// For the Python tests: load an export into genai-prices, and price the calls on standard input.
import { json } from "node:stream/consumers";
import { calcPrice, updatePrices, waitForUpdate } from "@pydantic/genai-prices";

const { providers, calls } = await json(process.stdin);
updatePrices(({ setProviderData }) => setProviderData(providers));
await waitForUpdate();
const costs = calls.map(([model, providerId, usage]) => calcPrice(usage, model, { providerId }));
console.log(JSON.stringify(costs.map((cost) => cost?.total_price ?? null)));
