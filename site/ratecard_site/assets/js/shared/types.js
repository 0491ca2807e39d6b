/**
 * @typedef {Record<string, any>} Json
 * @typedef {import("ratecard").Row} Row
 * @typedef {import("ratecard/types.js").Decimal} Decimal
 * @typedef {Node | string | number | null | undefined | false | Children} Child
 * @typedef {Child[]} Children
 */

/**
 * @typedef {object} Entry A line of the index, as `search_index.py` writes it.
 * @property {string} id
 * @property {string} [rowId] The row that prices it, for a dated snapshot that ends apart.
 * @property {string} seller
 * @property {string} model
 * @property {string[]} [aliases]
 * @property {string} [lab]
 * @property {boolean} [resale]
 * @property {string} [kind]
 * @property {number} [sellers]
 * @property {Record<string, string>} rates Input, output, cache read and those of `media`.
 * @property {string[]} [media] The rates of the audio, images or video that it is mainly billed by.
 * @property {Json[]} [scheduled]
 * @property {[string, string, string][]} [units] Each unit rate, with its lowest and highest amount.
 * @property {boolean} [free]
 * @property {string} status
 * @property {string} [confirmedOn]
 * @property {[string, string]} [asOf] The day, and what kind of date it is.
 * @property {number} [maxInput]
 * @property {number} [capabilities]
 * @property {string} [shutdownOn]
 * @property {string} [shutdownWas]
 * @property {string} [shutdownSource]
 * @property {string} [labShutdownOn]
 * @property {string} [successor]
 * @property {string} [routedTo]
 * @property {string} [askedAs] The id that was typed, which may name a `region` or `tier`.
 * @property {string} [region]
 * @property {string} [tier]
 * @typedef {{ name: string, entry: Entry, region: string, tier: string }} Named
 */

/**
 * @typedef {{ row: Row, periods: Json[], contested: Json[] }} Priced
 * @typedef {{ facts: Json, ruleSets: string[], byUnit?: Priced, notes?: string[] }} Details
 * @typedef {Entry & Priced & Details} Offer An entry with its whole row, as `shards.py` writes it.
 */

/**
 * @template Item
 * @typedef {{ title: Child, cell: (item: Item) => Child, style?: string, sorted?: string }} Column
 */

export {};
