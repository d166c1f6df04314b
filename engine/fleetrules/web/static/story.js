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
const STRUCK_NOTHING = "struck nothing";

export const opponent = ({ bot }) => (bot ? "The bot" : "Your friend");

const cellsWith = (sightings, ship) =>
  sightings
    .filter((seen) => seen.ship === ship)
    .map(({ cell }) => cell)
    .join(" ");

/** Revealed water shows on the chart, and would crowd the line. */
function said({ moves, replies }) {
  const words = replies.map(({ cell, say }) =>
    cell && !(moves.length === 1 && cell === moves[0]) ? `${cell} ${say}` : say,
  );
  const ships = cellsWith(
    replies.flatMap(({ revealed }) => revealed),
    true,
  );
  return [...words, ships && `a ship at ${ships}`].filter(Boolean).join(", ");
}

/** Whether the move is with a weapon that strikes cells. If there is none to strike, it gets no reply. */
const strikes = (move, { weapons }) => weapons.some(({ name, scan }) => !scan && move.startsWith(`${name}@`));

/** The replies to a salvo may name its moves already. */
function answered(volley, shots) {
  const { moves, replies } = volley;
  const isInVain = moves.every((move) => strikes(move, shots)) && replies.every(({ cell }) => moves.includes(cell));
  const words = [said(volley), isInVain && STRUCK_NOTHING].filter(Boolean).join(", ");
  const areNamed = moves.length > 1 && moves.every((move) => replies.some(({ cell }) => cell === move));
  return `You: ${[!areNamed && moves.join(" "), words].filter(Boolean).join(" – ")}`;
}

function suffered({ move, struck }, shots) {
  if (!struck.length && strikes(move, shots)) return `${move} – ${STRUCK_NOTHING}`;
  const effects = struck.map(({ cell, event }) => (cell === move ? event : `${cell} ${event}`)).join(", ");
  return [move, effects].filter(Boolean).join(move === struck[0]?.cell ? " " : " – ");
}

function told(received) {
  const exposed = received.flatMap((seen) => seen.exposed);
  const sights = [
    ["a ship", true],
    ["water", false],
  ].flatMap(([what, ship]) => (cellsWith(exposed, ship) ? `${what} at ${cellsWith(exposed, ship)}` : []));
  return [
    ...received.flatMap((seen) => seen.told).map((text) => `tells you: “${text}”`),
    ...(sights.length ? [`gives away ${sights.join(", and ")}`] : []),
  ];
}

/** What has changed in this side's sea, though the other side has not struck there. */
function backfires(before, { view, charts }, received, names) {
  if (JSON.stringify(before.ships) !== JSON.stringify(view.own.ships)) return [];
  const struck = new Set(received.flatMap((seen) => seen.struck.map(({ cell }) => cell)));
  const cells = charts.own
    .flat()
    .flatMap((mark, at) =>
      mark === before.chart[at] || struck.has(names[at]) ? [] : `${names[at]} ${charts.legend[mark]}`,
    );
  return cells.length ? [`It backfires on your own sea: ${cells.join(", ")}`] : [];
}

/** Turns are numbered from 2, two to a round. One that lies between two views may have had no move. */
function turnsLost(from, to, side, haveTheyMoved, { on }) {
  const canSkip = on.some((line) => /\bskip\s+turn\b/.test(line));
  const [ours, theirs] = canSkip
    ? ["lose a turn", "loses a turn"]
    : ["have no move, and pass", "has no move, and passes"];
  const players = Array.from({ length: Math.max(0, to - from - 1) }, (_, gone) => (from + 1 + gone) % 2);
  return players.flatMap((player) =>
    player === side.player ? `You ${ours}.` : haveTheyMoved ? [] : `${opponent(side)} ${theirs}.`,
  );
}

/** The story with what has happened since it was last told. */
export function toldOn(story, side, { board, shots }) {
  const { view } = side;
  if (!view) return story;
  const { seen: before = { fired: 0, received: 0, turn: 1 } } = story;
  const turn = view.turn === null ? before.turn : 2 * view.round + view.turn;
  const [fired, received] = [view.fired.slice(before.fired), view.received.slice(before.received)];
  const [lines, theirs] = [
    [...story.lines],
    received
      .filter(({ move }) => move)
      .map((seen) => suffered(seen, shots))
      .join("; "),
  ];
  const add = (by, texts) => lines.push(...texts.map((text) => ({ by, text })));

  add(
    "you",
    fired.filter(({ moves }) => moves.length).map((volley) => answered(volley, shots)),
  );
  add("rules", backfires(before, side, received, board.cells.flat()));
  // A friend's shots arrive one by one, and those of a turn share a line.
  const opening = `${opponent(side)}: `;
  if (theirs)
    add("them", [
      lines.at(-1)?.text.startsWith(opening) && before.turn % 2 !== side.player
        ? `${lines.pop().text}; ${theirs}`
        : opening + theirs,
    ]);
  add(
    "them",
    told(received).map((text) => `${opponent(side)} ${text}`),
  );
  add("rules", turnsLost(before.turn, turn, side, Boolean(theirs), shots));
  add(
    "rules",
    fired.filter(({ moves }) => !moves.length).map((volley) => `As your turn begins: ${said(volley)}`),
  );
  const seen = {
    fired: view.fired.length,
    received: view.received.length,
    turn,
    ships: view.own.ships,
    chart: side.charts.own.flat(),
  };
  return { ...story, seen, lines };
}

/** The tone, the result and the reason, of a game that is over. */
export function ending(side) {
  const { player, scores, view } = side;
  const hasWon = view.winner === player;
  const [tone, result] =
    view.winner === null
      ? ["plain", "It is a draw."]
      : hasWon
        ? ["good", "You win!"]
        : ["bad", `${opponent(side)} wins.`];
  return [
    tone,
    result,
    `${ENDINGS[side.ending][hasWon ? 0 : 1]} The score is ${scores[player]} for you and ${scores[1 - player]} for them.`,
  ];
}
