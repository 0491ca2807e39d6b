// A form's state lives in the URL, so that any view can be linked to.

import { query } from "./labels.js";

const valueOf = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);

/** Fill the form from the URL, and call `changed` now and after each edit. */
export function bindForm(form, changed) {
  const fields = [...form.elements].filter((field) => field.name);
  const defaults = new Map(fields.map((field) => [field, valueOf(field)]));
  const given = new URLSearchParams(location.search);
  for (const field of fields.filter(({ name }) => given.has(name))) {
    restore(field, given.get(field.name));
  }
  const state = () => Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    for (const field of fields) {
      const value = valueOf(field);
      remember(field.name, value === defaults.get(field) ? [] : [value]);
    }
    changed(state());
  });
  changed(state());
}

function restore(field, value) {
  if (field.type === "checkbox") {
    field.checked = value === field.value;
    return;
  }
  // An old link may name a choice that is gone. Showing it beats dropping the filter unseen.
  if (field.options && ![...field.options].some((option) => option.value === value)) {
    field.add(new Option(value, value));
  }
  field.value = value;
}

export function remember(name, values) {
  const url = new URL(location.href);
  const others = [...url.searchParams].filter(([key]) => key !== name);
  url.search = query([...others, ...values.map((value) => [name, value])]);
  if (url.href !== location.href) history.replaceState(null, "", url);
}
