// For the Python tests: price the calls on standard input, on the feed that the argument names.
import { json } from "node:stream/consumers";
import { PriceTable, RatecardError } from "ratecard";
import { summary } from "./summary.js";

const table = await PriceTable.load(process.argv[2]);

function outcome([model, usage, conditions]) {
  try {
    return summary(table.cost(model, usage, conditions));
  } catch (error) {
    if (error instanceof RatecardError) return { error: error.name };
    throw error;
  }
}

console.log(JSON.stringify((await json(process.stdin)).map(outcome)));
