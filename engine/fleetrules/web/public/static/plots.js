// Two small plots. Each series has an `at`, 0 or 1, which gives it its colour and its line.

import { h } from "./dom.js";

const [MOST_BINS, TICKS] = [24, 4];

const axis = (labels) =>
  h(
    "div.axis",
    { "aria-hidden": true },
    labels.map((label) => h("span", {}, label)),
  );

/** For each series a `value` between `low` and `high`, all from 0 to 1. A line is drawn at `mark`. */
export function intervals(series, worded, mark = 0.5) {
  const row = ({ name, at, value, low, high }) => [
    h("span", {}, name),
    h(`div.track.series-${at}`, { "--low": low, "--high": high, "--value": value }, h("i"), h("b")),
    h("span.reading", {}, h("strong", {}, worded(value)), h("span.quiet", {}, ` (${worded(low)}–${worded(high)})`)),
  ];
  return h("div.intervals", { "--mark": mark }, series.map(row), h("span"), axis([0, 0.5, 1].map(worded)));
}

/** For each series its `counts` by value, and a `label`. */
export function histogram(series, title) {
  const values = series.flatMap(({ counts }) => Object.keys(counts).map(Number));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const width = Math.ceil((most - least + 1) / MOST_BINS);
  const bins = TICKS * Math.ceil((most - least + 1) / width / TICKS);
  const heights = series.map(({ counts }) => {
    const binned = Array(bins).fill(0);
    for (const [value, count] of Object.entries(counts)) binned[Math.floor((value - least) / width)] += count;
    return binned;
  });
  const top = Math.max(...heights.flat());
  const outline = (binned) => `M0,${top}${binned.map((count, bin) => `V${top - count}H${bin + 1}`).join("")}V${top}`;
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
