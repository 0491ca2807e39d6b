// A form's filters, which say what they hide.
import { el, fieldOf } from "./dom.js";
import { count } from "./figures.js";
import { listed } from "./labels.js";

/** A field that narrows the view before anyone has touched it. @param {HTMLInputElement} field */
const isPreset = (field) =>
  field.type === "checkbox" ? !field.checked : field.querySelector("[selected]:checked") !== null;

/**
 * Keep the items that pass every test, each named after its field. The note counts the others and
 * offers them: all that a search found, or else those that only preset fields hide.
 * @template Item
 * @param {HTMLFormElement} form @param {Item[]} items
 * @param {Record<string, (item: Item) => unknown>} tests
 * @param {Item} [best] A match that no preset field hides.
 */
export function sift(form, items, tests, best) {
  const isSearch = fieldOf(form, "q").value.trim() !== "";
  const fields = Object.keys(tests).map((name) => fieldOf(form, name));
  const presets = new Set(fields.filter(isPreset));
  const checks = Object.values(tests);
  /** @type {Set<HTMLInputElement>} */
  const hiding = new Set();
  let hidden = 0;
  const shown = items.filter((item) => {
    if (checks.every((check) => check(item))) return true;
    const failed = fields.filter((_, at) => !checks[at](item));
    const byPresets = failed.every((field) => presets.has(field));
    if (item === best && byPresets) return true;
    if (isSearch || byPresets) {
      hidden++;
      for (const field of failed) hiding.add(field);
    }
    return false;
  });
  function widen() {
    for (const field of hiding) {
      if (field.type === "checkbox") field.checked = true;
      else field.value = "";
    }
    form.dispatchEvent(new Event("input"));
    fieldOf(form, "q").focus({ preventScroll: true });
  }
  const names = fields.filter((field) => hiding.has(field)).map(nameOf);
  const note =
    hidden > 0 &&
    el(
      "p.aside",
      {},
      `${count(hidden)}${shown.length ? " more" : ""} hidden by ${listed(names)}.`,
      el("button.quiet", { type: "button", onclick: widen }, "Show all"),
    );
  return { shown, note };
}

/** @param {HTMLInputElement} field */
function nameOf(field) {
  const label = field.labels?.[0];
  return `“${(field.type === "checkbox" ? label : label?.firstChild)?.textContent?.trim()}”`;
}
