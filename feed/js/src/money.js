import Big from "big.js";

/** A constructor of our own, so that a program's settings for big.js and ours stay apart. */
export const Decimal = Big();
Decimal.DP = 70;
Decimal.RM = Big.roundHalfEven;
Decimal.NE = -100;
Decimal.PE = 100;

export const ZERO = new Decimal(0);
export const ONE = new Decimal(1);

/** No price list has more than twelve digits. @param {Big} rate @param {Big} factor */
export const scaled = (rate, factor) => rate.times(factor).prec(12);

/** @param {Big} part @param {Big} whole */
export const ratio = (part, whole) => part.div(whole).prec(40);

/** @param {Big | null | undefined} amount @returns {amount is Big} */
export const isAboveZero = (amount) => !!amount && amount.gt(ZERO);

/** @param {Big[]} amounts */
export const sum = (amounts) => amounts.reduce((total, amount) => total.plus(amount), ZERO);

/** Read a number by the digits that were written. @param {unknown} value */
export function decimalOf(value) {
  try {
    return new Decimal(String(value).trim());
  } catch {
    return null;
  }
}
