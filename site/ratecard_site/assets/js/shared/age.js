// Age is judged here and not at build time, so a site that is no longer rebuilt still owns up.

import { header } from "./feed.js";

export const DAY_MS = 86_400_000;

export const daysSince = (day) => Math.floor((Date.now() - Date.parse(day)) / DAY_MS);
export const isStale = (day) => daysSince(day) > header.staleAfterDays;
