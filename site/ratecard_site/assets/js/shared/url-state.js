// A form's state lives in the URL, so that any view can be linked to.
import { query } from "./labels.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/** @param {Field} field */
const valueOf = (field) =>
  field instanceof HTMLInputElement && field.type === "checkbox" && !field.checked
    ? ""
    : field.value;

/** Fill the form from the URL, and call `changed` now and after each edit, with the fields
 * that are not at their default.
 * @param {HTMLFormElement} form @param {(state: Record<string, string>, edited: string[]) => Promise<void>} changed */
export function bindForm(form, changed) {
  const fields = /** @type {Field[]} */ ([...form.elements]).filter((field) => field.name);
  const defaults = new Map(fields.map((field) => [field, valueOf(field)]));
  const report = () =>
    changed(
      Object.fromEntries(fields.map((field) => [field.name, valueOf(field)])),
      fields.filter((field) => valueOf(field) !== defaults.get(field)).map(({ name }) => name),
    );

  async function fromUrl() {
    const given = new URLSearchParams(location.search);
    for (const field of fields) restore(field, given.get(field.name) ?? defaults.get(field) ?? "");
    await keepingScroll(report);
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    history.replaceState(null, "");
    for (const field of fields)
      remember(field.name, valueOf(field) === defaults.get(field) ? [] : [valueOf(field)]);
    report();
  });
  addEventListener("popstate", fromUrl);
  fromUrl();
}

/** @param {Field} field @param {string} value */
function restore(field, value) {
  if (field instanceof HTMLSelectElement) {
    const listed = [...field.options].find(
      (option) => option.value.toLowerCase() === value.toLowerCase(),
    );
    // An old link may name a choice that is gone. Showing it beats dropping the filter unseen.
    if (!listed) field.add(new Option(value, value));
    field.value = listed?.value ?? value;
  } else if (field.type === "checkbox") {
    field.checked = value === field.value;
  } else {
    field.value = value;
  }
}

/** @param {string} name @param {string[]} values */
export function remember(name, values) {
  const url = new URL(location.href);
  const others = [...url.searchParams].filter(([key]) => key !== name);
  url.search = query([...others, ...values.map((value) => [name, value])]);
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}

/** Keep what is too slight for the URL with this visit, for Back. @param {string} name @param {number} value */
export const keep = (name, value) => history.replaceState({ ...history.state, [name]: value }, "");

/** @param {string} name @returns {number | undefined} */
export const kept = (name) => history.state?.[name];

/** Draw, then return to this visit's place. The browser tries too soon, while the page is short.
 * @param {() => Promise<void>} draw */
export async function keepingScroll(draw) {
  const top = kept("scroll");
  await draw();
  if (top) scrollTo({ top });
  else document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

// Browsers limit how often the history may be written, so wait for the scrolling to rest.
let resting = 0;
const keepScroll = () => keep("scroll", scrollY);
addEventListener("click", keepScroll, { capture: true });
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = window.setTimeout(keepScroll, 100);
});
