// For the Python tests: price the calls on standard input, on the feed that the argument names.
import { json } from "node:stream/consumers";
import { PriceTable, RatecardError } from "ratecard";

const table = await PriceTable.load(process.argv[2]);

function outcome([model, usage, conditions]) {
  try {
    const { rowId, total, lines, notes } = table.cost(model, usage, conditions);
    const addends = lines.map((one) => [
      one.name,
      ...[one.count, one.rate, one.amount].map(String),
    ]);
    return { row_id: rowId, total, lines: addends, notes: notes.map((note) => note.code) };
  } catch (error) {
    if (error instanceof RatecardError) return { error: error.name };
    throw error;
  }
}

console.log(JSON.stringify((await json(process.stdin)).map(outcome)));
