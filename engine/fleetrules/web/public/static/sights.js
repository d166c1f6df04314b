// What aiming lays over a sea: the cells out of reach, a weapon's area, where a ship may go, and a hint.

import { heatScale } from "./heat.js";

const withClasses = (look, classes) => ({ ...look, classes: [...look.classes, ...classes.filter(Boolean)] });

/** The seas that a move lands in, with the cell that it is aimed at. A ship's move is aimed at where it ends. */
export function landings(move, aiming, { player, view }) {
  const { tool, sea, cell, to } = aiming.notation.read(move);
  const seas = !tool.isFired ? [player] : sea === undefined ? view.targets : [sea];
  return seas.map((each) => ({ tool, sea: each, cell: to ?? cell }));
}

/** What the referee says that the tool in hand would do, where it is being aimed. */
function previewOf(aiming) {
  const place =
    aiming.chosen ?? aiming.pointed ?? (aiming.hint?.tool === aiming.tool && aiming.tool.isFired && aiming.hint);
  const move = place && aiming.moveAt(place);
  if (!aiming.allows(move)) return { seas: [], area: [] };
  const {
    struck = [],
    scanned = [],
    reach,
  } = ["weapon", "move"].includes(aiming.tool.type) ? aiming.preview(move) : {};
  const area = aiming.tool.type === "weapon" ? [...struck, ...scanned] : [place.cell];
  return { seas: aiming.landsIn(place.sea), area, reach: aiming.tool.type === "move" && reach };
}

/** Returns `look(r, c, name)`: the sea's own `lookAt`, with the marks of aiming. */
export function withSights(lookAt, sea, aiming, side) {
  const { tool, handle, chosen, hint } = aiming;
  const preview = previewOf(aiming);
  const area = new Set(preview.seas.includes(sea) ? preview.area : []);
  // While a ship is being moved, the rival's sea shows where its shots could then go.
  const reach = preview.reach?.length > 0 && side.view.targets[0] === sea && new Set(preview.reach);
  const sent = aiming.queue.flatMap((move) => landings(move, aiming, side)).filter((each) => each.sea === sea);
  const allowed = aiming.seas.includes(sea) ? aiming.movesWith(tool) : [];
  const isAimedOn = allowed.length > 0;
  const movable = new Set(tool.type === "move" ? allowed.map(({ cell }) => cell) : []);
  const mayRepeat = aiming.outline.shots.repeat !== "refuse";
  const chances = new Map(Object.entries(hint?.sea === sea && hint.tool.isFired ? hint.chances : {}));
  hint?.out_of_reach.forEach((cell) => chances.delete(cell));
  const heat = heatScale([...chances.values()], false);

  return (r, c, name) => {
    let look = lookAt(r, c, name);
    const said = (words) => (look = { ...look, meaning: `${look.meaning}, ${words}` });
    const isAllowed = isAimedOn && aiming.allows(aiming.moveAt({ sea, cell: name }));
    // A cell that has been shot is plainly no place for another shot, so it is not dimmed as well.
    const isObvious = tool.isFired && !mayRepeat && ["miss", "hit", "sunk", "unknown", "pending"].includes(look.status);
    const isBarred = reach ? !reach.has(name) : isAimedOn && tool.type !== "move" && !isAllowed && !isObvious;
    const isSpot = isAllowed && tool.type === "move";
    if (isBarred) said("out of reach");
    if (isSpot) look = { ...said("a place to move to"), text: look.text || "•" };
    if (!handle && movable.has(name)) said("can move");
    if (chances.has(name) && !look.isShip && !isBarred) {
      const { text, meaning, classes } = heat(chances.get(name));
      look = { ...said(meaning), text, classes };
    }
    return withClasses(look, [
      isBarred && "barred",
      isSpot && "spot",
      (handle ? isAimedOn && handle === name : movable.has(name)) && "movable",
      area.has(name) && "area",
      sent.some(({ cell }) => cell === name) && "aimed",
      hint?.sea === sea && (hint.to ?? hint.cell) === name && "advised",
      chosen?.sea === sea && chosen.cell === name && "chosen",
    ]);
  };
}
