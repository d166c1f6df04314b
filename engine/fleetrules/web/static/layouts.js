// The Layouts view: the heat map, samples and the fleet.

import { Live, SECONDS } from "./api.js";
import { Board, picture } from "./board.js";
import { byId, fill, h, note, quiet, sentence } from "./dom.js";
import { fleetList } from "./lists.js";

const SAMPLES = 4;
const SHADES = 7;
// The top of an estimate's scale is at least so many times its bottom, or noise would look like a pattern.
const ESTIMATE_RANGE = 2;

const FAIRNESS = {
  uniform: "Every valid layout is equally likely.",
  "close to uniform": "Close to uniform, but not exactly so.",
  varied: "Varied, but not uniform.",
};

/** The short time-out keeps a slow exact method from being chosen. */
export async function sample(ask, source, n) {
  try {
    return await ask("sample", { source, n, timeout: SECONDS / 2 });
  } catch (error) {
    if (error.kind !== "undecided") throw error;
    return ask("sample", { source, n, any: true });
  }
}

function heatmap(shape, { count, exact, digits, reason }) {
  if (count === null) return note("open", sentence(reason));
  if (digits.count === "0") return quiet("There is no layout to map.");
  const total = BigInt(digits.count);
  const shares = digits.cells.map((row) => row.map((n) => Number((BigInt(n) * 1000000n) / total) / 10000));
  const used = shares.flat().filter(Boolean);
  const most = Math.max(...used);
  const least = Math.min(...used, exact ? most : most / ESTIMATE_RANGE);
  const board = new Board(shape, "Heat map").paint((r, c) => {
    const share = shares[r][c];
    // All cells may be alike, as on a torus.
    const rank = most > least ? (share - least) / (most - least) : 1;
    const shade = 1 + Math.round(rank * (SHADES - 1));
    if (digits.cells[r][c] === "0") return { text: "–", classes: ["heat"], meaning: "never a ship" };
    return { text: share < 0.5 ? "<1" : Math.round(share), classes: ["heat", `heat-${Math.max(shade, 1)}`], meaning: `${share.toFixed(2)}%` };
  });
  return [board.element, quiet(`Percentage of layouts with a ship on the cell${exact ? "" : ", estimated"}.`)];
}

export function layoutsView() {
  const [heat, samples] = [new Live(byId("heatmap")), new Live(byId("samples"))];
  let rules;

  const resample = () =>
    samples.run(async (ask) => {
      const { source, outline } = rules;
      const layouts = await sample(ask, source, SAMPLES);
      const pictures = layouts.map((layout, index) => picture(outline, layout, `Sample ${index + 1}`, { labels: false }));
      const how = FAIRNESS[layouts.at(-1).fairness ?? "uniform"];
      fill(byId("samples"), h("div.gallery", {}, pictures), quiet(how));
    });
  byId("resample").onclick = () => rules && resample();

  return {
    update(changed) {
      const { source, outline } = (rules = changed);
      fill(byId("fleet"), fleetList(outline));
      resample();
      heat.run(async (ask) => fill(byId("heatmap"), heatmap(outline.board, await ask("heatmap", { source }))));
    },
    stop() {
      heat.stop();
      samples.stop();
    },
  };
}
