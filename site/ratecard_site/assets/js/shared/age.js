// Age is judged here and not at build time, so a site that is no longer rebuilt still owns up.
import { header } from "./feed.js";

export const DAY_MS = 86_400_000;

export const today = () => new Date().toISOString().slice(0, 10);

/** @param {string} day */
export const daysSince = (day) => Math.floor((Date.now() - Date.parse(day)) / DAY_MS);

/** @param {string} day */
export const isStale = (day) => daysSince(day) > header.staleAfterDays;

/** @param {string} day */
export function ageText(day) {
  const days = daysSince(day);
  const span = `${Math.abs(days)} day${Math.abs(days) === 1 ? "" : "s"}`;
  return days > 0 ? `${span} ago` : days < 0 ? `in ${span}` : "today";
}

/** @param {string | null | undefined} shutdownOn */
export function lifeOf(shutdownOn) {
  const days = shutdownOn ? daysSince(shutdownOn) : -Infinity;
  return days >= 0 ? "ended" : days >= -header.soonDays ? "ending" : "live";
}
