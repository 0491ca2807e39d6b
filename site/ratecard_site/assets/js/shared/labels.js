// How rows, rates and conditions are named on every page.
import { lifeOf } from "./age.js";
import { el } from "./dom.js";
import { header } from "./feed.js";
import { briefDollars, count } from "./figures.js";

/** @import { Child, Entry, Json } from "./types.js" */

/** The best attested first. */
export const STATUSES = ["confirmed", "corroborated", "single", "disputed", "held", "retired"];
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** A query string that leaves the slashes and colons of ids readable. @param {Json | string[][]} pairs */
export const query = (pairs) =>
  String(new URLSearchParams(pairs)).replaceAll("%2F", "/").replaceAll("%3A", ":");

/** @param {string} id */
export const modelUrl = (id) => `model.html?${query({ id })}`;

/** @param {string} id */
export const modelLink = (id) => el("a", { href: modelUrl(id) }, id);

/** @param {string} text */
export const tag = (text, tone = "") => [" ", el("span.tag", { class: tone }, text)];

/** @param {(string | false | undefined)[]} words */
export const tags = (...words) => words.map((word) => (word ? tag(word) : null));

/** @param {string} word @param {Child[]} more */
export const badge = (word, ...more) => el("span.status", { class: word }, word, more);

/** @param {Entry} entry */
export const statusBadge = ({ status, confirmedOn }) =>
  badge(status, confirmedOn && [" ", el("time", {}, confirmedOn)]);

/** A reseller may outlast the lab, but seldom for long. @param {Entry} entry */
export function lifeTag({ shutdownOn, labShutdownOn }) {
  const [life, atLab] = [lifeOf(shutdownOn), lifeOf(labShutdownOn)];
  if (life !== "live") return tag(life === "ended" ? "shut down" : `ends ${shutdownOn}`, "warn");
  const words = atLab === "ended" ? "its lab shut it down" : `its lab ends it ${labShutdownOn}`;
  return atLab !== "live" && tag(words, "warn");
}

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** Say what the first day of a period means. @param {string} basis */
export const startText = (basis) =>
  basis === "effective" ? "effective date" : basis === "observed" ? "first seen" : basis;

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const isUnitRate = (name) => header.unitRates.includes(name);

/** Name a rate as the client's table does. A unit rate's own name says what it pays for. @param {string} name */
export function rateName(name) {
  const [label, unit] = header.rates[name] ?? [];
  if (!label || isUnitRate(name)) return name.replaceAll("_", " ");
  const per = unit === "calls" ? ", per call" : unit === "tokens" ? "" : `, per million ${unit}`;
  return label.toLowerCase() + per;
}

/** @param {string} low @param {string} high */
export const rangeText = (low, high) =>
  low === high ? briefDollars(low) : `${briefDollars(low)} to ${briefDollars(high)}`;

/** Name what selects a variant. @param {Json} condition */
export function conditionName({ tier, above_tokens: above, region, windows, options = {} }) {
  const parts = [
    tier,
    above && `above ${count(above)} tokens`,
    region && `region ${region}`,
    windows && "off-peak",
  ];
  return (
    [...parts.filter(Boolean), ...Object.entries(options).map((pair) => pair.join(" "))].join(
      ", ",
    ) || "base"
  );
}

/** @param {{ days: number[], hours: string[] }[]} windows */
export function windowsText(windows) {
  const spelled = windows.map(
    ({ days, hours }) =>
      `${days.length === 7 ? "daily" : days.map((day) => WEEKDAYS[day - 1]).join(" ")} ${hours.join(", ")}`,
  );
  return `${spelled.join("; ")} UTC`;
}

/** Say what sort of source this is. @param {Json} source */
export const kindText = ({ kind }) => (kind === "aggregator" ? kind : `seller’s ${kind}`);
