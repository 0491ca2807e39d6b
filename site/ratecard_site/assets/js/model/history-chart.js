import { DAY_MS } from "../shared/age.js";
import { chart, inUtc, stepped } from "../shared/chart.js";
import { header } from "../shared/feed.js";
import { capitalized, rateName } from "../shared/labels.js";

/** @import { Json, Row } from "../shared/types.js" */

const DAY = DAY_MS / 1000;
/** @param {string} day */
const seconds = (day) => Date.parse(day) / 1000;
/** @param {number} moment */
const dayOf = (moment) => new Date(moment * 1000).toISOString().slice(0, 10);

/** @param {string} id @param {Row} row @param {Json[]} periods @param {string[]} names The rates to draw. */
export function historyChart(id, row, periods, names) {
  const lastDay = row.retired_on ?? header.date;
  const dated = periods.filter(({ from }) => from).map(({ from }) => seconds(from));
  const end = Math.max(seconds(lastDay), ...dated) + DAY;
  const undated = !periods[0].from;
  // An undated first price gets a short run-in, which the caption owns up to.
  const firstDated = dated[0] ?? end;
  const runIn = firstDated - Math.max(14 * DAY, (end - firstDated) / 8);
  const starts = undated ? [runIn, ...dated] : dated;
  const steps = [...periods, periods[periods.length - 1]];
  const lines = names.map((name) =>
    steps.map(({ rates }) => (name in rates ? +rates[name] : null)),
  );
  /** @type {(plot: unknown, value: unknown, series: unknown, place: number | null) => string} */
  const from = (_, __, ___, place) => (place === null ? "—" : (steps[place].from ?? "unknown"));
  return chart({
    label: `Step chart of the base rates of ${id}. The table below has the same figures.`,
    caption: [
      `Base rates in USD${names.includes("input") ? " per million tokens" : ""}, up to ${lastDay}.`,
      undated && " The first price has no known start.",
    ],
    data: [[...starts, end], ...lines],
    x: { scale: { time: true }, series: { label: "From", value: from } },
    xAxis: {
      space: 90,
      size: 36,
      gap: 12,
      incrs: [1, 2, 7, 14, 30, 60, 90, 180, 365].map((days) => days * DAY),
      values: (/** @type {unknown} */ _, /** @type {number[]} */ ticks) => ticks.map(dayOf),
    },
    series: names.map((name, colour) => ({
      label: capitalized(rateName(name)),
      colour,
      paths: stepped,
    })),
    tzDate: inUtc,
    // Point at the period in force under the cursor, and otherwise at the present one.
    pointAt: (/** @type {number} */ moment) =>
      Math.max(
        0,
        starts.findLastIndex((start) => start <= moment),
      ),
    restingAt: periods.length - 1,
  });
}
