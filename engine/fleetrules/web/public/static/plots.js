// Two small plots. Each series has an `at`, 0 or 1, which gives it its colour and its line.

import { h } from "./dom.js";

/** @import { Interval } from "../fleetrules.js" */

// So many bars are still wide enough to be told apart on a phone.
const MOST_BINS = 24;
// The number of steps along the histogram's axis.
const TICKS = 4;

/** @param {(string | number)[]} labels */
const axis = (labels) =>
  h(
    "div.axis",
    { "aria-hidden": true },
    labels.map((label) => h("span", {}, label)),
  );

/**
 * A row for each series, with its interval. All figures are from 0 to 1.
 * @param {(Interval & { name: string, at: number })[]} series
 * @param {(value: number) => string} worded
 * @param {number} mark Where a line is drawn.
 */
export function intervals(series, worded, mark = 0.5) {
  const rows = series.map(({ name, at, value, ...ends }) => {
    const [low, high] = [ends.low ?? 0, ends.high ?? 1];
    return [
      h("span", {}, name),
      h(`div.track.series-${at}`, { "--low": low, "--high": high, "--value": value }, h("i"), h("b")),
      h("span.reading", {}, h("strong", {}, worded(value)), h("span.quiet", {}, ` (${worded(low)}–${worded(high)})`)),
    ];
  });
  return h("div.intervals", { "--mark": mark }, rows, h("span"), axis([0, 0.5, 1].map(worded)));
}

/**
 * @param {{ at: number, label: string, counts: Record<string, number> }[]} series The counts are by value.
 * @param {string} title
 */
export function histogram(series, title) {
  const values = series.flatMap(({ counts }) => Object.keys(counts).map(Number));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const width = Math.ceil((most - least + 1) / MOST_BINS);
  const bins = TICKS * Math.ceil((most - least + 1) / width / TICKS);
  const heights = series.map(({ counts }) => {
    /** @type {number[]} */
    const binned = Array(bins).fill(0);
    for (const [value, count] of Object.entries(counts)) binned[Math.floor((Number(value) - least) / width)] += count;
    return binned;
  });
  const top = Math.max(...heights.flat());
  const outline = (/** @type {number[]} */ binned) =>
    `M0,${top}${binned.map((count, bin) => `V${top - count}H${bin + 1}`).join("")}V${top}`;
  const paths = series.map(({ at }, index) => h(`path.series-${at}`, { d: outline(heights[index]) }));
  return h(
    "div.histogram",
    {},
    h(
      "div.key",
      {},
      series.map(({ at, label }) => h(`span.series-${at}`, {}, label)),
    ),
    h("span.quiet.peak", {}, `${top} games`),
    h("svg", { viewBox: `0 0 ${bins} ${top}`, preserveAspectRatio: "none", role: "img", "aria-label": title }, paths),
    axis(Array.from({ length: TICKS + 1 }, (_, tick) => least + (tick * bins * width) / TICKS)),
  );
}
