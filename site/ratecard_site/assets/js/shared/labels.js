// How rows, rates and conditions are named on every page.

import { el } from "./dom.js";
import { count } from "./figures.js";

/** The best attested first. */
export const STATUSES = ["confirmed", "corroborated", "single", "disputed", "held", "retired"];
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** A query string that leaves the slashes and colons of ids readable. */
export const query = (pairs) =>
  String(new URLSearchParams(pairs)).replaceAll("%2F", "/").replaceAll("%3A", ":");

export const modelUrl = (id) => `model.html?${query({ id })}`;
export const modelLink = (id) => el("a", { href: modelUrl(id) }, id);
export const tag = (text) => el("span.tag", {}, text);
export const badge = (word, ...more) => el("span.status", { class: word }, word, more);

export function statusBadge(status, confirmedOn) {
  if (status !== "confirmed") return badge(status);
  return badge(status, " ", el("time", {}, confirmedOn ?? "(day unknown)"));
}

/** Say what the first day of a period means. */
export const startText = (basis) =>
  ({ effective: "effective date", observed: "first seen" })[basis] ?? basis;

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function rateName(name) {
  const words = name
    .replace(/_(\d+)h$/, ", $1h")
    .replace("_per_mtok_hour", ", per million tokens an hour")
    .replace("_per_call", ", per call");
  return words.replaceAll("_", " ");
}

/** Name what selects a variant. */
export function conditionName({ tier, above_tokens: above, region, windows }) {
  const parts = [
    tier,
    above && `above ${count(above)} tokens`,
    region && `region ${region}`,
    windows && "off-peak",
  ];
  return parts.filter(Boolean).join(", ") || "base";
}

export function windowsText(windows) {
  const days = (list) =>
    list.length === 7 ? "daily" : list.map((day) => WEEKDAYS[day - 1]).join(" ");
  return `${windows.map((one) => `${days(one.days)} ${one.hours.join(", ")}`).join("; ")} UTC`;
}
