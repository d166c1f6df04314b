// What aiming lays over a sea: the cells out of reach, a weapon's area, where a ship may go, and a hint.

import { heatScale } from "./heat.js";

/** @import { Aiming } from "./aiming.js" */
/** @import { Look } from "./board.js" */
/** @import { CellLook } from "./looks.js" */
/** @import { PlayedSide } from "./match.js" */

/** @type {CellLook["status"][]} */
const SHOT_AT = ["miss", "hit", "sunk", "unknown", "pending"];

/**
 * The seas that a move lands in, with the cell that it is aimed at. A ship's move is aimed at where it ends.
 * @param {string} move
 * @param {Aiming} aiming
 * @param {PlayedSide} side
 */
export function landings(move, aiming, { player, view }) {
  const { tool, sea, cell, to } = aiming.notation.read(move);
  const struck = sea === undefined ? view.targets : [sea];
  const seas = tool.isFired ? struck : [player];
  return seas.map((each) => ({ tool, sea: each, cell: to ?? cell }));
}

/**
 * What the referee says that the tool in hand would do, where it is being aimed: its `area` in these `seas`, and
 * after a ship's move the `reach` of the player's shots.
 * @type {(aiming: Aiming) => {seas: number[], area: string[], reach: string[]}}
 */
function previewOf(aiming) {
  const { tool, hint } = aiming;
  const advised = tool.isFired && hint?.tool === tool && hint.cell ? { sea: hint.sea, cell: hint.cell } : undefined;
  const aim = aiming.chosen ?? aiming.pointed ?? advised;
  const move = aim && aiming.moveAt(aim);
  if (!aim || !move || !aiming.allows(move)) return { seas: [], area: [], reach: [] };
  const seas = aiming.landsIn(aim.sea);
  if (tool.type !== "weapon")
    return { seas, area: [aim.cell], reach: tool.type === "move" ? aiming.preview(move).reach : [] };
  const { struck, scanned } = aiming.preview(move);
  return { seas, area: [...struck, ...scanned], reach: [] };
}

/**
 * The looks of a sea's cells, with the marks of aiming.
 * @param {CellLook[][]} looks
 * @param {number} sea
 * @param {Aiming} aiming
 * @param {PlayedSide} side
 * @returns {(r: number, c: number, name: string) => Look}
 */
export function withSights(looks, sea, aiming, side) {
  const { tool, handle, chosen, hint } = aiming;
  const preview = previewOf(aiming);
  const area = new Set(preview.seas.includes(sea) ? preview.area : []);
  // While a ship is being moved, the rival's sea shows where its shots could then go.
  const reach = preview.reach.length > 0 && side.view.targets[0] === sea && new Set(preview.reach);
  const sent = aiming.queue.flatMap((move) => landings(move, aiming, side)).filter((each) => each.sea === sea);
  const allowed = aiming.seas.includes(sea) ? aiming.movesWith(tool) : [];
  const isAimedOn = allowed.length > 0;
  const movable = new Set(tool.type === "move" ? allowed.map(({ cell }) => cell) : []);
  const mayRepeat = aiming.outline.shots.repeat !== "refuse";
  const chances = new Map(Object.entries(hint?.sea === sea && hint.tool.isFired ? hint.chances : {}));
  hint?.out_of_reach.forEach((cell) => chances.delete(cell));
  const heat = heatScale([...chances.values()], false);

  return (r, c, name) => {
    const look = looks[r][c];
    const isAllowed = isAimedOn && aiming.allows(aiming.moveAt({ sea, cell: name }));
    // A cell that has been shot is plainly no place for another shot, so it is not dimmed as well.
    const isObvious = tool.isFired && !mayRepeat && SHOT_AT.includes(look.status);
    const isBarred = reach ? !reach.has(name) : isAimedOn && tool.type !== "move" && !isAllowed && !isObvious;
    const isSpot = isAllowed && tool.type === "move";
    const chance = chances.get(name);
    const shade = chance !== undefined && !look.isShip && !isBarred ? heat(chance) : undefined;
    const words = [
      look.meaning,
      isBarred && "out of reach",
      isSpot && "a place to move to",
      !handle && movable.has(name) && "can move",
      shade?.meaning,
    ];
    const marks = [
      isBarred && "barred",
      isSpot && "spot",
      (handle ? isAimedOn && handle === name : movable.has(name)) && "movable",
      area.has(name) && "area",
      sent.some(({ cell }) => cell === name) && "aimed",
      hint?.sea === sea && (hint.to ?? hint.cell) === name && "advised",
      chosen?.sea === sea && chosen.cell === name && "chosen",
    ];
    return {
      ...look,
      text: shade?.text ?? (look.text || (isSpot ? "•" : "")),
      meaning: words.filter(Boolean).join(", "),
      classes: [...(shade ?? look).classes, ...marks.filter((mark) => mark !== false)],
    };
  };
}
