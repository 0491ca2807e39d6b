import { InvalidTime } from "./errors.js";
import { shown } from "./plain.js";

const ISO =
  /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ](\d\d(?::\d\d){1,2}(?:\.\d+)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

/**
 * Give the UTC day and, where `at` has one, the time. A time with no zone is UTC.
 * @param {string | number | Date} at
 * @returns {[string, Date | null]}
 */
export function readMoment(at) {
  let moment = at instanceof Date ? at : null;
  const parts = typeof at === "string" && ISO.exec(at.trim().toUpperCase().replaceAll("/", "-"));
  if (parts) {
    const [, year, month, date, time, zone = "Z"] = parts;
    const day = `${year}-${month}-${date}`;
    // Date would take 30 February for a day in March.
    if (new Date(day).getUTCDate() === Number(date)) {
      if (!time) return [day, null];
      const offset = zone
        .replace("UTC", "Z")
        .replace(/^([+-]\d\d):?(\d\d)?$/, (_, h, m = "00") => `${h}:${m}`);
      moment = new Date(`${day}T${time}${offset}`);
    }
  } else if (!moment) {
    // Seconds, milli-, micro- or nanoseconds: from 2001 to 2286 the size says which.
    const seconds = [1, 1e3, 1e6, 1e9]
      .map((unit) => Number(at) / unit)
      .find((s) => s >= 1e9 && s < 1e10);
    moment = seconds ? new Date(seconds * 1000) : null;
  }
  if (!moment || Number.isNaN(moment.getTime())) {
    throw new InvalidTime(
      `cannot read the time ${shown(at)}: write 2026-06-01, 2026-06-01T09:30:00Z or Unix time`,
    );
  }
  return [moment.toISOString().slice(0, 10), moment];
}
