// The Layouts view: the heat map, samples and the fleet.

import { SECONDS } from "./api.js";
import { Board, picture } from "./board.js";
import { byId, fill, h, note, plural, quiet, sentence } from "./dom.js";
import { heatScale } from "./heat.js";
import { fleetList } from "./lists.js";
import { Live } from "./live.js";

const SAMPLES = 4;
// With fewer draws on the average cell, an estimate of its share is off by more than a tenth.
const FEWEST_DRAWS_A_CELL = 100;
// Shares are worked out in whole numbers, to this many parts.
const PARTS = 10n ** 12n;

const FAIRNESS = {
  uniform: "Every valid layout is equally likely.",
  "close to uniform": "Close to uniform, but not exactly so.",
  varied: "Varied, but not uniform.",
};

export const fairnessOf = (layout) => FAIRNESS[layout.fairness ?? "uniform"];

/** The short time-out keeps a slow exact method from being chosen. */
export async function sample(ask, question) {
  try {
    return await ask("sample", { ...question, timeout: SECONDS / 2 });
  } catch (error) {
    if (error.error !== "undecided") throw error;
    return ask("sample", { ...question, any: true });
  }
}

function heatmap(shape, { count, exact, digits, draws, reason }) {
  if (count === null) return note("open", sentence(reason));
  if (digits.count === "0") return quiet("There is no layout to map.");
  const share = (n) =>
    n === "0" ? 0 : Math.max(1, Number((BigInt(n) * PARTS) / BigInt(digits.count))) / Number(PARTS);
  const shares = digits.cells.map((row) => row.map(share));
  const mean =
    shares.flat().reduce((sum, each) => sum + each) /
    (shape.width * shape.height - shape.holes.length - shape.land.length);
  if (!exact && mean * draws < FEWEST_DRAWS_A_CELL) {
    return note("open", `No map: ${plural(draws, "random layout")} are too few to tell these cells apart.`);
  }
  const [look, land] = [heatScale(shares.flat(), exact), new Set(shape.land)];
  const never = { text: "–", classes: ["heat"], meaning: "never a ship" };
  const board = new Board(shape, "Heat map").paint((r, c, name) =>
    (exact && !shares[r][c]) || land.has(name) ? never : look(shares[r][c]),
  );
  return [board.element, quiet(`Percentage of layouts with a ship on the cell${exact ? "" : ", estimated"}.`)];
}

export function layoutsView() {
  const [heat, samples] = [new Live(byId("heatmap")), new Live(byId("samples"))];
  let rules;

  const resample = () =>
    samples.run(async (ask) => {
      const { source, player, outline } = rules;
      const layouts = await sample(ask, { source, player, n: SAMPLES });
      const pictures = layouts.map((layout, index) =>
        picture(outline, layout, `Sample ${index + 1}`, { labels: false }),
      );
      fill(byId("samples"), h("div.gallery", {}, pictures), quiet(fairnessOf(layouts.at(-1))));
    });
  byId("resample").onclick = () => rules && resample();

  return {
    update(changed) {
      const { source, player, outline } = (rules = changed);
      fill(byId("fleet"), fleetList(outline));
      resample();
      heat.run(async (ask) => fill(byId("heatmap"), heatmap(outline.board, await ask("heatmap", { source, player }))));
    },
    stop() {
      heat.stop();
      samples.stop();
    },
  };
}
