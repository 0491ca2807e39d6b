// The feed's header, which each page carries, and the files beside the page.

import { announce, byId } from "./dom.js";

export const header = JSON.parse(byId("feed-header").textContent);
export const feedUrl = header.url ?? new URL("prices.json", location.href).href;

const requests = new Map();
let failed;

/** Fetch a JSON file once. A failure is shown on the page, and the next call tries again. */
export function load(path) {
  if (!requests.has(path)) requests.set(path, request(path));
  return requests.get(path);
}

async function request(path) {
  try {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const body = await response.json();
    if (failed === path) announce("failure", null);
    return body;
  } catch (error) {
    requests.delete(path);
    failed = path;
    announce("failure", `Could not load ${path} (${error.message}). Reload to try again.`);
    throw error;
  }
}
