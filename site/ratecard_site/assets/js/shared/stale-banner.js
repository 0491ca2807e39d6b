import { daysSince, isStale } from "./age.js";
import { announce } from "./dom.js";
import { header } from "./feed.js";

if (isStale(header.date)) {
  const age = `no source has been read since ${header.date}, ${daysSince(header.date)} days ago`;
  announce("stale", `This feed is stale: ${age}. Prices may have changed.`);
}
