// Cost against reads per write. Each point is priced as the table is, so the two agree.
import { chart } from "../shared/chart.js";
import { PLANS, pricePlan } from "./plans.js";

const POINTS = 40;

/** @param {import("./results.js").Model[]} models @param {import("./plans.js").Workload} workload */
export function reuseChart(models, workload) {
  const latest = Math.max(...models.map(({ costs }) => costs.cached.breakEven?.toNumber() ?? 0));
  const last = Math.ceil(Math.max(5, Math.min(2 * latest, 50), workload.reads));
  const spread = Array.from({ length: POINTS + 1 }, (_, step) => [
    Math.min(step, last),
    Math.round((step * last) / POINTS),
  ]);
  const xs = [...new Set([workload.reads, ...spread.flat()])].sort((a, b) => a - b);
  const cached = models.map(({ table, id }) =>
    xs.map(
      (reads) => pricePlan(table, id, { ...workload, reads }, PLANS[1]).total?.toNumber() ?? null,
    ),
  );
  return chart({
    label: "Cost against reads per write. The table above gives each model's break-even.",
    caption:
      "Solid: cached, at standard rates. Dashed: plain. Caching pays where the solid line is lower.",
    data: [
      xs,
      ...cached,
      ...models.map(({ costs }) => xs.map(() => costs.plain.total?.toNumber())),
    ],
    x: { scale: { time: false }, series: { label: "Reads per write" } },
    xAxis: {
      label: "Reads per write",
      incrs: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((power) =>
        [1, 2, 5].map((step) => step * 10 ** power),
      ),
      space: 48,
      size: 32,
    },
    series: [
      ...models.map(({ id, place }) => ({ label: id, colour: place, pxAlign: false })),
      ...models.map(({ place }) => ({ colour: place, width: 1, dash: [5, 5], class: "unlisted" })),
    ],
    restingAt: xs.indexOf(workload.reads),
  });
}
