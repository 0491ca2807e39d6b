export { Cost } from "./billing/cost.js";
export { Quote } from "./billing/quote.js";
export * from "./errors.js";
export { readId } from "./identity/logged-ids.js";
export { Decimal } from "./money.js";
export { PriceTable } from "./table.js";
export { normalizeUsage } from "./usage/normalize.js";

/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("./types.js").Period} Period */
/** @typedef {import("./types.js").Note} Note */
/** @typedef {import("./types.js").Usage} Usage */
/** @typedef {import("./types.js").Conditions} Conditions */
