// uPlot in the site's colours, following the page's width and colour scheme.

import uPlot from "uplot";
import { el } from "./dom.js";
import { briefDollars } from "./figures.js";

/** @import { Json } from "./types.js" */

const HEIGHT = 280;
const FONT = "12px Inter, system-ui, sans-serif";
/** @type {Set<uPlot>} */
const plots = new Set();

/** @param {string} name */
const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(name);
/** @param {number} place */
export const seriesColour = (place) => colour(`--series-${place}`);

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const plot of plots) plot.redraw();
});

/** @param {number} value */
const tick = (value) =>
  `${value < 0 ? "−" : ""}$${Math.abs(value).toLocaleString("en-US", {
    notation: value >= 1e5 ? "compact" : "standard",
    maximumSignificantDigits: 6,
  })}`;

/** @param {Json} options */
function axis(options) {
  const grid = { stroke: colour("--line"), width: 1 };
  const fonts = { font: FONT, labelFont: FONT };
  return { stroke: colour("--muted"), grid, ticks: { show: false }, ...fonts, ...options };
}

/**
 * Plot dollars, with zero in view, against `x`. `label` stands for the picture in a screen reader.
 * The legend gives the point under the cursor (the nearest, unless `pointAt` picks it), or else
 * the one at index `restingAt`.
 * `series`, `xAxis` and `options` are uPlot's own.
 * @param {Json & { series: Json[] }} settings
 */
export function chart({ label, caption, data, x, xAxis, series, pointAt, restingAt, ...options }) {
  const holder = el("div");
  /** @type {Omit<uPlot.Options, "width">} */
  const shared = {
    height: HEIGHT,
    padding: [12, 20, 0, 0],
    cursor: {
      y: false,
      drag: { x: false, y: false },
      dataIdx: (_, __, nearest, value) => (pointAt && nearest !== null ? pointAt(value) : nearest),
    },
    legend: { markers: { stroke: (_, place) => `var(--series-${series[place - 1]?.colour})` } },
    scales: {
      x: x.scale,
      y: { range: (_, least, most) => [Math.min(0, least * 1.12), most * 1.12 || 1] },
    },
    axes: [
      axis(xAxis),
      axis({
        size: 58,
        gap: 10,
        values: (/** @type {uPlot} */ _, /** @type {number[]} */ ticks) => ticks.map(tick),
      }),
    ],
    series: [
      x.series,
      ...series.map((one) => ({
        stroke: seriesColour(one.colour),
        width: 2,
        points: { show: false },
        value: (/** @type {uPlot} */ _, /** @type {number | null} */ value) =>
          value === null ? "—" : briefDollars(value.toPrecision(15)),
        ...one,
      })),
    ],
    ...options,
  };
  /** @type {uPlot} */
  let plot;
  const rest = () => requestAnimationFrame(() => plot.setLegend({ idx: restingAt }));
  const observer = new ResizeObserver(() => {
    const width = holder.clientWidth;
    if (!holder.isConnected) {
      observer.disconnect();
      plots.delete(plot);
      plot?.destroy();
    } else if (plot) {
      plot.setSize({ width, height: HEIGHT });
      rest();
    } else {
      plot = new uPlot({ ...shared, width }, data, holder);
      plots.add(plot);
      plot.ctx.canvas.setAttribute("role", "img");
      plot.ctx.canvas.setAttribute("aria-label", label);
      plot.over.addEventListener("mouseleave", rest);
      rest();
    }
  });
  // An empty ruler, since watching the holder would also report the chart's own height.
  const ruler = el("div");
  observer.observe(ruler);
  return el("figure.chart", {}, ruler, holder, el("figcaption", {}, caption));
}

export const stepped = uPlot.paths.stepped?.({ align: 1 });
/** @param {number} seconds */
export const inUtc = (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC");
