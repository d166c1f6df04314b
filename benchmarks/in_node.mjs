// The part of without_server.py that runs in Node: node in_node.mjs WORK MODULE OPTIONS. It prints JSON.

import { pathToFileURL } from "node:url";

const [work, module, written] = process.argv.slice(2);
const options = JSON.parse(written);
const MOVES = 100;

const imported = () => import(pathToFileURL(module).href);
const started = async () => (await imported()).start({ server: options.server });
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

async function timed(call) {
  const start = performance.now();
  const result = await call();
  return [(performance.now() - start) / 1000, result];
}

/** Picks each move from the legal ones, given how many have been picked before. */
const spreadEvenly = (legal, count) => legal[(37 * count) % legal.length];

/** The seconds of each of so many moves, in a match against the bot or between people. */
async function inMatch(engine, match, moves = MOVES, pick = spreadEvenly) {
  const { id, token, invite, invites } = await engine.create_match(match);
  const guests = await Promise.all(
    (match.bot ? [] : (invites ?? [invite])).map((invite) => engine.join_match({ id, invite })),
  );
  const seats = [{ id, token }, ...guests.map(({ token }) => ({ id, token }))];
  for (const seat of seats) await engine.place_fleet(seat);
  const times = [];
  let side = await engine.read_match(seats[0]);
  while (side.state === "playing" && seats[side.view.turn] && times.length < moves) {
    const seat = seats[side.view.turn];
    if (side.view.turn !== side.player)
      side = await engine.read_match({ ...seat, since: side.step - 1, only_new: true });
    const move = pick(side.view.legal_moves, times.length);
    [times[times.length], side] = await timed(() =>
      engine.make_move({ ...seat, move, after: side.moves, only_new: true }),
    );
  }
  return times;
}

/** The median seconds of a move by the route `move`, with its hints as the moves. Null if the rules need a match. */
async function withPosition(engine, ruleset) {
  let game = await engine.game({ ruleset, bot: "hunt", seed: 1 }).catch((error) => {
    if (error.error !== "request") throw error;
  });
  const times = [];
  while (game && !game.result && times.length < MOVES) {
    const { position } = game;
    const { move } = await engine.hint({ ruleset, position });
    [times[times.length], game] = await timed(() => engine.move({ ruleset, position, move }));
  }
  return game ? median(times) : null;
}

const WORK = {
  bare: async () => (await timed(async () => (await imported()).loadPyodide()))[0],

  async first_check() {
    const [seconds, { valid }] = await timed(async () => (await started()).check(options.request));
    if (!valid) throw new Error("a valid board was refused");
    return seconds;
  },

  async moves() {
    const [engine, found] = [await started(), {}];
    for (const ruleset of options.rulesets)
      found[ruleset] = {
        people: median(await inMatch(engine, { ruleset })),
        bot: median(await inMatch(engine, { ruleset, bot: "hunt", seed: 1 })),
        position: await withPosition(engine, ruleset),
      };
    return found;
  },

  /** The median seconds of the first moves of a long match, and of its last. Each shot is at the same cell. */
  async long_matches() {
    const [engine, found] = [await started(), {}];
    for (const [name, source] of Object.entries(options.sources)) {
      const times = await inMatch(engine, { source }, options.moves, ([first]) => first);
      if (times.length < options.moves) throw new Error(`the match of ${name} has ended early`);
      found[name] = [median(times.slice(0, MOVES)), median(times.slice(-MOVES))];
    }
    return found;
  },

  async counts() {
    const [engine, found] = [await started(), {}];
    await engine.count({ ruleset: "classic", params: { width: 5, height: 5 } });
    for (const ruleset of options.rulesets) found[ruleset] = await timed(() => engine.count({ ruleset }));
    return found;
  },
};

console.log(JSON.stringify(await WORK[work]()));
