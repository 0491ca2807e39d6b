// Cost against reads per write, with each model's break-even marked.

import { chart, seriesColour } from "../shared/chart.js";

const POINTS_PER_READ = 20;
const [SHORTEST, LONGEST] = [5, 50];

function marker(plot, { place, even }, cost) {
  if (even.crossing === null || even.crossing > plot.scales.x.max) return;
  const { ctx } = plot;
  ctx.save();
  ctx.setLineDash([]);
  ctx.beginPath();
  const at = [plot.valToPos(even.crossing, "x", true), plot.valToPos(cost, "y", true)];
  ctx.arc(...at, 5 * devicePixelRatio, 0, 2 * Math.PI);
  ctx.fillStyle = getComputedStyle(document.body).getPropertyValue("--surface");
  ctx.strokeStyle = seriesColour(place)();
  ctx.lineWidth = 2.5 * devicePixelRatio;
  ctx.fill();
  ctx.stroke();
  ctx.restore();
}

export function reuseChart(models, { calls, reads }) {
  const latest = Math.max(...models.map(({ even }) => even.reads ?? 0));
  const last = Math.min(LONGEST, Math.max(SHORTEST, 2 * latest, Math.min(reads, 10)));
  const xs = Array.from(
    { length: last * POINTS_PER_READ + 1 },
    (_, step) => step / POINTS_PER_READ,
  );
  const plain = ({ even }) => even.plain.toNumber() * calls;
  const cached = ({ even }) => {
    const [write, read] = [even.write.toNumber(), even.read.toNumber()];
    return xs.map((x) => (calls * (write + x * read)) / (1 + x));
  };
  return chart({
    label: "Cost against reads per write. The table above gives each model's break-even.",
    caption: "Solid: cached, at standard rates. Dashed: plain. A ring marks the break-even.",
    data: [xs, ...models.map(cached), ...models.map((model) => xs.map(() => plain(model)))],
    x: { scale: { time: false }, series: { label: "Reads per write" } },
    xAxis: { label: "Reads per write", incrs: [1, 2, 5, 10], space: 36, size: 32 },
    series: [
      ...models.map(({ id, place }) => ({ label: id, colour: place, pxAlign: false })),
      ...models.map(({ place }) => ({ colour: place, width: 1, dash: [5, 5], class: "unlisted" })),
    ],
    hooks: { draw: [(plot) => models.forEach((model) => marker(plot, model, plain(model)))] },
    restingAt: Math.min(reads, last) * POINTS_PER_READ,
  });
}
