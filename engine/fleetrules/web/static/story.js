// A game told in lines, from what one side has seen. Each line is `{by, text}`.

// Why a game ended, if this side has won and if it has lost.
const ENDINGS = {
  defeat: ["Their fleet is defeated.", "Your fleet is defeated."],
  win: ["You have met a rule that wins.", "They have met a rule that wins."],
  lose: ["They have met a rule that loses.", "You have met a rule that loses."],
  backfire: ["A backfire has defeated their fleet.", "A backfire has defeated your fleet."],
  both: ["Both sides are defeated.", "Both sides are defeated."],
  score: ["Neither side has a move left.", "Neither side has a move left."],
  error: ["A variable has passed its limit.", "A variable has passed its limit."],
};

export const opponent = ({ bot }) => (bot ? "The bot" : "Your friend");

const cellsWith = (sightings, ship) => sightings.filter((seen) => seen.ship === ship).map(({ cell }) => cell).join(" ");

/** Revealed water shows on the chart, and would crowd the line. */
function said({ moves, replies }) {
  const words = replies.map(({ cell, say }) => (cell && !(moves.length === 1 && cell === moves[0]) ? `${cell} ${say}` : say));
  const ships = cellsWith(replies.flatMap(({ revealed }) => revealed), true);
  return [...words, ships && `a ship at ${ships}`].filter(Boolean).join(", ");
}

function suffered({ move, struck }) {
  const effects = struck.map(({ cell, event }) => (cell === move ? event : `${cell} ${event}`)).join(", ");
  return effects ? `${move} – ${effects}` : move;
}

function told(received) {
  const exposed = received.flatMap((seen) => seen.exposed);
  const sights = [["a ship", true], ["water", false]].flatMap(([what, ship]) => (cellsWith(exposed, ship) ? `${what} at ${cellsWith(exposed, ship)}` : []));
  return [...received.flatMap((seen) => seen.told).map((text) => `tells you: “${text}”`), ...(sights.length ? [`gives away ${sights.join(", and ")}`] : [])];
}

/** The cells of this side's sea that have changed, though the other side has not struck them. */
function backfired(before, { view, charts }, received) {
  if (JSON.stringify(before.ships) !== JSON.stringify(view.own.ships)) return 0;
  const changed = charts.own.flat().filter((mark, at) => mark !== before.chart[at]).length;
  return changed - new Set(received.flatMap(({ struck }) => struck.filter(({ event }) => event !== "repeat").map(({ cell }) => cell))).size;
}

/** The story with what has happened since it was last told. */
export function toldOn(story, side) {
  const { view } = side;
  if (!view) return story;
  // Turns are numbered from 2, two to a round. One that lies between two views, and had no move, was lost.
  const { seen: before = { fired: 0, received: 0, turn: 1 } } = story;
  const turn = view.turn === null ? before.turn : 2 * view.round + view.turn;
  const [fired, received] = [view.fired.slice(before.fired), view.received.slice(before.received)];
  const theirs = received.filter(({ move }) => move);
  const passed = Array.from({ length: Math.max(0, turn - before.turn - 1) }, (_, gone) => (before.turn + 1 + gone) % 2);
  const lost = passed.filter((player) => player === view.player || !theirs.length);
  const line = (by) => (text) => ({ by, text });
  const lines = [
    ...fired.filter(({ moves }) => moves.length).map((volley) => [`You: ${volley.moves.join(" ")}`, said(volley)].filter(Boolean).join(" – ")).map(line("you")),
    ...(backfired(before, side, received) > 0 ? ["It backfires on your own sea."] : []).map(line("rules")),
    ...(theirs.length ? [`${opponent(side)}: ${theirs.map(suffered).join("; ")}`] : []).map(line("them")),
    ...told(received).map((text) => `${opponent(side)} ${text}`).map(line("them")),
    ...lost.map((player) => (player === view.player ? "You lose a turn." : `${opponent(side)} loses a turn.`)).map(line("rules")),
    ...fired.filter(({ moves }) => !moves.length).map((volley) => `As your turn begins: ${said(volley)}`).map(line("rules")),
  ];
  const seen = { fired: view.fired.length, received: view.received.length, turn, ships: view.own.ships, chart: side.charts.own.flat() };
  return { ...story, seen, lines: [...story.lines, ...lines] };
}

/** The tone, the result and the reason, of a game that is over. */
export function ending(side) {
  const { player, scores, view } = side;
  const hasWon = view.winner === player;
  const [tone, result] = view.winner === null ? ["plain", "It is a draw."] : hasWon ? ["good", "You win!"] : ["bad", `${opponent(side)} wins.`];
  return [tone, result, `${ENDINGS[side.ending][hasWon ? 0 : 1]} The score is ${scores[player]} for you and ${scores[1 - player]} for them.`];
}
