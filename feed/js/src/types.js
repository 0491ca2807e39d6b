/**
 * @typedef {import("big.js").Big} Decimal
 * @typedef {Record<string, any>} Json
 * @typedef {{ code: string, text: string }} Note The code is stable; the wording is not.
 * @typedef {{ days: number[], hours: string[] }} Hours
 * @typedef {{ tier?: string, region?: string, above_tokens?: number, windows?: Hours[], options?: Record<string, string> }} Condition
 * @typedef {Condition & { rates: Record<string, string> }} Variant
 * @typedef {{ rates: Record<string, string>, variants?: Variant[] }} Priced
 * @typedef {Priced & Json & { seller: string, model: string, source: string, status: string }} Row
 * @typedef {Priced & Json & { from: string | null, until?: string, basis: string }} Period
 */

/**
 * What one call used, under the names of Python's `ratecard.Usage`. Cache reads are part of the
 * input, and cache writes stand apart.
 * @typedef {object} UsageFields
 * @property {number} input_tokens
 * @property {number} output_tokens
 * @property {number} cache_read_tokens
 * @property {number} cache_write_tokens
 * @property {number} reasoning_tokens
 * @property {string} [tier]
 * @property {string} [region]
 * @property {[string | null, Usage][]} [passes] Requests that are billed one by one.
 * @property {Note[]} [notes]
 * @property {Note[]} [remarks]
 * @property {Record<string, Decimal>} [units]
 * @property {Record<string, string>} [options]
 * @property {number} [requests]
 * @property {Decimal} [charge]
 * @property {string} [seller] Who served the call, where the response shows it.
 * @property {string} [at] When, in ISO 8601, where the response says.
 * @typedef {UsageFields & Json} Usage
 */

/**
 * @typedef {object} Conditions
 * @property {string | null} [seller] Who bills the call, where the id does not say.
 * @property {string | null} [tier]
 * @property {string | null} [region]
 * @property {string | number | Date | null} [at] The call's day or time; by default the response's, or else now.
 * @property {Record<string, unknown> | null} [options] Size, quality and whatever else a seller prices by.
 */

/**
 * @typedef {object} Tables What `client-tables.json` holds.
 * @property {string} schema
 * @property {Json & { sellers: Record<string, Json>, labs: Record<string, Json>, model_names: Json, regions: Json, bedrock: Json, logged_ids: Json }} identity
 * @property {import("./rates.js").RateType[]} rates
 * @property {Record<string, string>} tiers
 * @property {{ no_count: string, shapes: import("./usage/shapes.js").Shape[], seller_marks: Record<string, string>, time_keys: string[] }} usage
 * @property {string[]} incomplete The codes of the notes that make a cost incomplete.
 * @property {Record<string, Json>} rule_sets
 */

export {};
