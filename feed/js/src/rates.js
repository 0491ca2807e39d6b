import { TABLES } from "./tables.js";

/** @typedef {{ name: string, label: string, unit: string, per: number, usage_field: string, part_of: string[], side: string, same_as: string, text_rate: string, group: string }} RateType */

/** In published order. @type {Record<string, RateType>} */
export const RATES = Object.fromEntries(TABLES.rates.map((rate) => [rate.name, rate]));
export const UNIT_RATES = Object.values(RATES).filter((rate) => rate.group === "unit");
export const UNITS = UNIT_RATES.map((rate) => rate.usage_field);
export const COUNT_FIELDS = Object.values(RATES)
  .filter((rate) => rate.usage_field && rate.group !== "unit")
  .map((rate) => rate.usage_field);
