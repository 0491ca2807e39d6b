/** The known usage shapes, and telling from its field names whose a usage is. */
import { lookUp } from "../plain.js";
import { COUNT_FIELDS, UNITS } from "../rates.js";
import { TABLES } from "../tables.js";

/** @typedef {{ name: string, fields: Record<string, string>, marks: string[], apart: string[], omits_zeros: boolean, original: string }} Shape */

/** @type {Shape[]} */
const SHAPES = TABLES.usage.shapes;
const COUNTS = [
  ...COUNT_FIELDS.map((name) => name.replace(/_tokens$/, "")),
  "cache_write_short",
  "cache_read_video",
  "input_text",
  "tool_input",
];
export const WHOLE_NUMBERS = new Set([...COUNTS, "total", "requests"]);
export const QUANTITIES = new Set([...COUNTS, ...UNITS]);
/** Numbers that count nothing billable: times, ids, limits, settings and money. */
export const NO_COUNT = new RegExp(TABLES.usage.no_count);

/** @param {string} pattern In which * stands for any text. @param {string} path */
function matches(pattern, path) {
  const [start, end] = pattern.split("*");
  return end === undefined ? path === pattern : path.startsWith(start) && path.endsWith(end);
}

/** @param {Shape} shape @param {string} path @returns {string | undefined} */
export const meaningOf = ({ fields }, path) =>
  lookUp(fields, path) ?? Object.entries(fields).find(([name]) => matches(name, path))?.[1];

/** @param {Shape} shape @param {string} path */
export const holdsFields = ({ fields }, path) =>
  Object.keys(fields).some((name) => name.startsWith(`${path}.`));

/** @param {string} name */
export const named = (name) => SHAPES.filter((shape) => shape.name === name)[0];

/** Of the shapes that have a mark among these paths, give the first that knows the most.
 * @param {string[]} paths */
export function recognise(paths) {
  let [best, most] = [/** @type {Shape | undefined} */ (undefined), 0];
  for (const shape of SHAPES) {
    const isMarked = paths.some((path) =>
      shape.marks.length
        ? shape.marks.some((mark) => matches(mark, path))
        : QUANTITIES.has(shape.fields[path]),
    );
    const known = isMarked
      ? paths.filter((path) => meaningOf(shape, path) || holdsFields(shape, path)).length
      : 0;
    if (known > most) [best, most] = [shape, known];
  }
  return best;
}
