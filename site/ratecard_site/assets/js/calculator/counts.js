// Reading a count as people type it.
import { Decimal } from "ratecard/money.js";

export const MOST = 1_000_000_000;

/** Take 20000, 20,000, 20 000, 20k or 1.5M. `20.000` means different things in different places.
 * @param {string} typed */
export function readCount(typed) {
  const text = typed.trim().toLowerCase();
  const [, number, scale] = /^(\d+(?:\.\d+)?) ?([km])$/.exec(text) ?? [];
  if (scale)
    return Decimal(number)
      .times(scale === "k" ? 1e3 : 1e6)
      .toNumber();
  return /^(\d+|[1-9]\d{0,2}([, _'’\u00a0\u202f]\d{3})+)$/.test(text)
    ? Number(text.replace(/\D/g, ""))
    : NaN;
}
