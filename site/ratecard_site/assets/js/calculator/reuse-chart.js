// What one cache entry saves, against how often it is read. Each line crosses zero at the table's break-even.
import { chart } from "../shared/chart.js";

/** @param {import("./results.js").Model[]} models */
export function reuseChart(models) {
  const lines = models.map(({ id, place, costs: { cached } }) => ({
    label: `${id}, break-even at ${cached.breakEven?.prec(3)}`,
    colour: place,
    even: Number(cached.breakEven),
    perRead: Number(cached.savedPerRead),
  }));
  const last = Math.ceil(Math.max(2, ...lines.map(({ even }) => 2 * even)));
  const steps = Array.from({ length: 21 }, (_, step) => Math.round((step * last) / 20));
  const xs = [...new Set([...steps, ...lines.map(({ even }) => even)])].sort((a, b) => a - b);
  /** @type {(plot: unknown, reads: number | null) => string} */
  const value = (_, reads) => `${reads === null ? "—" : +reads.toPrecision(3)}`;
  return chart({
    label:
      "The saving of one cache entry against its reads. The table above gives each break-even.",
    caption: "What one write and its reads save against plain calls. A dot marks the break-even.",
    data: [xs, ...lines.map(({ even, perRead }) => xs.map((reads) => (reads - even) * perRead))],
    x: { scale: { time: false }, series: { label: "Reads per write", value } },
    xAxis: { label: "Reads per write", space: 48, size: 32 },
    series: lines.map(({ label, colour, even }) => ({
      label,
      colour,
      pxAlign: false,
      points: { show: false, size: 10, filter: () => [xs.indexOf(even)] },
    })),
    restingAt: xs.findIndex((reads) => reads >= 1),
  });
}
