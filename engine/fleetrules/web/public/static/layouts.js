// The Layouts view: the heat map, samples and the fleet.

import { Board, picture } from "./board.js";
import { byId, fill, h, note, plural, prose, quiet, sentence } from "./dom.js";
import { heatScale } from "./heat.js";
import { fleetList } from "./lists.js";
import { Live } from "./live.js";
import { sample, unfairnessOf } from "./sampling.js";

/**
 * @import { Heatmap, Uncounted } from "../fleetrules.js"
 * @import { Rules } from "./loading.js"
 * @import { View } from "./tabs.js"
 * @import { BoardShape } from "./topology.js"
 */

const SAMPLES = 4;
// With fewer draws on the average cell, an estimate of its share is off by more than a tenth.
const FEWEST_DRAWS_A_CELL = 100;
// Shares are worked out in whole numbers, to this many parts.
const PARTS = 10n ** 12n;

/**
 * The share of one number in another, both given as digits. Only none of it is 0.
 * @type {(part: string, whole: string) => number}
 */
const shareOf = (part, whole) =>
  part === "0" ? 0 : Math.max(1, Number((BigInt(part) * PARTS) / BigInt(whole))) / Number(PARTS);

/**
 * @param {BoardShape} shape
 * @param {Heatmap | Uncounted} answer
 */
function heatmap(shape, answer) {
  if (answer.count === null) return note("open", h("strong", {}, "Unknown"), " ", prose(sentence(answer.reason)));
  const { exact, digits } = answer;
  if (digits.count === "0" || !digits.cells) return quiet("There is no layout to map.");
  const shares = digits.cells.map((row) => row.map((part) => shareOf(part, digits.count)));
  const waterCells = shape.width * shape.height - shape.holes.length - shape.land.length;
  const mean = shares.flat().reduce((sum, share) => sum + share) / waterCells;
  const draws = answer.draws ?? 0;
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

/** @returns {View} */
export function layoutsView() {
  const [heat, samples] = [new Live(byId("heatmap")), new Live(byId("samples"))];

  /** @param {Rules} rules */
  const resample = ({ source, player, outline }) =>
    samples.run(async (ask) => {
      const layouts = await sample(ask, { source, player, n: SAMPLES });
      const pictures = layouts.map((layout, index) =>
        picture(outline, layout, `Sample ${index + 1}`, { labels: false }),
      );
      // The last is never fairer than those before it.
      const fairness = unfairnessOf(layouts[layouts.length - 1]) ?? "Every valid layout is equally likely.";
      fill(byId("samples"), h("div.gallery", {}, pictures), quiet(fairness));
    });

  return {
    update(rules) {
      const { source, player, outline } = rules;
      fill(byId("fleet"), fleetList(outline));
      byId("resample").onclick = () => resample(rules);
      resample(rules);
      heat.run(async (ask) => fill(byId("heatmap"), heatmap(outline.board, await ask("heatmap", { source, player }))));
    },
    stop() {
      heat.stop();
      samples.stop();
    },
  };
}
