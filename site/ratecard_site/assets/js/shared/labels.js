// How rows, rates and conditions are named on every page.
import { lifeOf } from "./age.js";
import { el } from "./dom.js";
import { briefDollars, count } from "./figures.js";

/** @import { Child, Json } from "./types.js" */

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
export const tag = (text) => el("span.tag", {}, text);

/** @param {string} word @param {Child[]} more */
export const badge = (word, ...more) => el("span.status", { class: word }, word, more);

/** @param {string} status @param {string | null} confirmedOn */
export function statusBadge(status, confirmedOn) {
  return status === "confirmed"
    ? badge(status, " ", el("time", {}, confirmedOn ?? "(day unknown)"))
    : badge(status);
}

/** @param {string | null | undefined} shutdownOn */
export function lifeTag(shutdownOn) {
  const life = lifeOf(shutdownOn);
  return (
    life !== "live" &&
    el("span.tag.warn", {}, life === "ended" ? "shut down" : `ends ${shutdownOn}`)
  );
}

/** Say what the first day of a period means. @param {string} basis */
export const startText = (basis) =>
  basis === "effective" ? "effective date" : basis === "observed" ? "first seen" : basis;

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const isUnitRate = (name) => name.startsWith("per_");

/** @param {string} name */
export function rateName(name) {
  return name
    .replace(/_(\d+)h$/, ", $1h")
    .replace("_per_mtok_hour", ", per million tokens an hour")
    .replace("_per_call", ", per call")
    .replace(/^per_(video|audio)_(.*)/, "per $2 of $1")
    .replaceAll("_", " ");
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
export const kindText = ({ kind, page }) =>
  page || kind === "witness" ? "seller’s page" : kind === "catalog" ? "seller’s catalog" : kind;
