/**
 * @typedef {Record<string, any>} Json
 * @typedef {import("ratecard").Row} Row
 * @typedef {import("ratecard/types.js").Decimal} Decimal
 * @typedef {Node | string | number | null | undefined | false | Children} Child
 * @typedef {Child[]} Children
 */

/**
 * @typedef {object} Offer One seller's price for a model, as `shards.py` writes it.
 * @property {string} id
 * @property {Row} row
 * @property {Json[]} periods
 * @property {string | null} confirmedOn
 * @property {Json} facts
 * @property {string[]} ruleSets
 * @property {{ row: Row, periods: Json[] }} [byUnit] Where it is also sold by the unit.
 */

/**
 * @typedef {object} Entry A line of the index, as `search_index.py` writes it.
 * @property {string} id
 * @property {string} seller
 * @property {string} model
 * @property {string | null} lab
 * @property {string | null} kind
 * @property {number} sellers
 * @property {string | null} asOf
 * @property {string | null} input
 * @property {string | null} output
 * @property {string | null} cacheRead
 * @property {string} status
 * @property {string | null} confirmedOn
 * @property {[string, string, string] | null} byUnit A rate's name, and its lowest and highest amount.
 * @property {number | null} context
 * @property {number} capabilities
 * @property {string | null} shutdownOn
 * @property {string[]} aliases
 * @property {boolean} resale
 */

/**
 * @template Item
 * @typedef {{ title: Child, cell: (item: Item) => Child, style?: string, sorted?: string }} Column
 */

export {};
