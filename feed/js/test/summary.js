/** A cost in the form of conformance.json. */
export const summary = ({ rowId, total, lines, notes }) => ({
  row_id: rowId,
  total: total.toFixed(),
  lines: lines.map((one) => [one.name, ...[one.count, one.rate, one.amount].map(String)]),
  notes: notes.map((note) => note.code),
});
