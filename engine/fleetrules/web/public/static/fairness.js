// The Fairness view: games between bots, under the editor's rules and under their parent's.

import { reworded } from "./api.js";
import { byId, fill, h, note, options, percent, plural, prose, quiet } from "./dom.js";
import { Live } from "./live.js";
import { fillMenu, labelOf, parentOf } from "./offered.js";
import { histogram, intervals } from "./plots.js";

/**
 * @import { Choice, Entry, Interval, SimulateRequest, Simulation, TeamResult } from "../fleetrules.js"
 * @import { Ask } from "./api.js"
 * @import { Rules } from "./loading.js"
 * @import { View } from "./tabs.js"
 */

/** @typedef {Simulation & { name: string }} Run The games under one ruleset, with what the page calls it. */
/** @typedef {NonNullable<SimulateRequest["bots"]>[number]} Bot */

// The most that the engine's API allows.
const SECONDS = 60;
// The same rules give the same figures.
const SEED = 1;
const FIRST_BOT = "hunt";
// What a text that extends nothing is compared with.
const USUAL_GAME = "classic";

/** @param {number} value */
const share = (value) => `${percent(value, 1)}%`;

/** @param {string} words */
const heading = (words) => h("div.heading", {}, h("h2", {}, words));

/** @type {(items: (string | number)[], type?: Intl.ListFormatType) => string} */
const listed = (items, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(items.map(String));

/**
 * Only a run with more than two players has `teams`. Where its rules have none, each player is one.
 * @param {Run} run
 */
const nounOf = ({ seats, teams }) => (teams && teams.length < seats.length ? "team" : "player");

/** @type {(interval: Interval | null, even: number) => boolean} */
const isAbove = (interval, even) => (interval?.low ?? even) > even;

/** @type {typeof isAbove} */
const isBelow = (interval, even) => (interval?.high ?? even) < even;

/**
 * Who has an edge, in words. The `balance` is the first player's share of the games that somebody won.
 * @param {Run} run
 */
function edge(run) {
  const { balance, games, teams } = run;
  if (!balance) return "every game is a draw";
  if (teams) return edgeAmongTeams(teams, nounOf(run), games);
  if (isAbove(balance, 1 / 2)) return "the first player has an edge";
  if (isBelow(balance, 1 / 2)) return "the second player has an edge";
  return `${plural(games, "game")} show no edge for either player`;
}

/**
 * The interval of a team's `balance` allows for the number of teams that are compared.
 * @type {(teams: TeamResult[], noun: string, games: number) => string}
 */
function edgeAmongTeams(teams, noun, games) {
  /** @type {(differs: typeof isAbove, ofOne: string, ofSeveral: string) => string[]} */
  const finding = (differs, ofOne, ofSeveral) => {
    const numbers = [...teams.keys()].filter((number) => differs(teams[number].balance, 1 / teams.length));
    if (numbers.length === 0) return [];
    return [numbers.length === 1 ? `${noun} ${numbers[0]} ${ofOne}` : `${noun}s ${listed(numbers)} ${ofSeveral}`];
  };
  const findings = finding(isAbove, "has an edge", "have an edge");
  // Of two teams, one is behind just if the other is ahead.
  if (teams.length > 2) findings.push(...finding(isBelow, "is at a disadvantage", "are at a disadvantage"));
  const anyone = teams.length > 2 ? `any of the ${teams.length} ${noun}s` : "either team";
  return findings.join(", and ") || `${plural(games, "game")} show no edge for ${anyone}`;
}

/**
 * A row for each team or player, with a line at the share that each would win in a fair game.
 * @param {Run} run
 * @param {number} at The run's number, which gives its colour.
 */
function winsOfEach(run, at) {
  const teams = run.teams ?? run.seats;
  const rows = teams.map(({ wins }, number) => ({ name: `${nounOf(run)} ${number}`, at, ...wins }));
  return [heading(`Wins under ${run.name}`), intervals(rows, share, (1 - run.draws.value) / teams.length)];
}

/** @param {Run} run */
function neverUsed({ name, unused }) {
  if (unused.length === 0) return null;
  const names = listed(
    unused.map((tool) => `\`${tool}\``),
    "disjunction",
  );
  const words = `the bots never used ${names}, so these figures say nothing of ${unused.length > 1 ? "them" : "it"}.`;
  return note("open", "Under ", h("strong", {}, name), " ", prose(words));
}

/** @param {Run[]} runs */
function report(runs) {
  const series = (/** @type {"first_wins" | "draws" | "shots_to_win"} */ field) =>
    runs.flatMap(({ name, [field]: interval }, at) => (interval ? { name, at, ...interval } : []));
  const hasMorePlayers = runs.some(({ teams }) => teams);
  const shots = series("shots_to_win").map(({ name, at, value, low, high }) => ({
    at,
    counts: runs[at].histogram,
    label: `${name}: median ${value}${low === null ? "" : ` (${low}–${high})`}`,
  }));
  const uneven = runs
    .filter(({ uniform }) => !uniform)
    .map(({ name, fairness }) => ` Under ${name} the fleets are ${fairness}, not exactly uniform.`);
  return [
    note(
      "plain",
      runs.map((run) => h("div", {}, "Under ", h("strong", {}, run.name), ` ${edge(run)}.`)),
    ),
    runs.map(neverUsed),
    hasMorePlayers ? runs.map(winsOfEach) : [heading("The first player wins"), intervals(series("first_wins"), share)],
    runs.some(({ draws }) => draws.value) && [heading("Draws"), intervals(series("draws"), share)],
    shots.length > 0 && [
      heading("The winner’s shots"),
      histogram(shots, "How many games were won in each number of shots"),
    ],
    quiet(
      "Bars and brackets are 95% intervals. ",
      hasMorePlayers && "The line among the wins marks an even share. ",
      "Bots are not people: another may find another edge.",
      uneven,
    ),
  ];
}

/** @type {(catalogue: Entry[], bots: string[]) => View} */
export function fairnessView(catalogue, bots) {
  const live = new Live(byId("plots"));
  const [baseline, players, games] = ["baseline", "players", "how-many"].map((id) => byId(id, HTMLSelectElement));
  /**
   * The runs under offered rulesets, which no edit changes, by the values of the three menus.
   * @type {Map<string, Run>}
   */
  const cache = new Map();
  /** @type {Rules | undefined} */
  let rules;
  let parent = "";
  fillMenu(baseline, catalogue);
  fill(players, options(bots));
  players.value = FIRST_BOT;

  /** @type {(ask: Ask, choice: Choice) => Promise<Simulation>} */
  async function simulate(ask, choice) {
    const bot = /** @type {Bot} */ (players.value);
    const request = { ...choice, n: Number(games.value), bots: [bot], seed: SEED, timeout: SECONDS };
    const advised = reworded("undecided", "{}; try fewer games, or a quicker bot");
    // Only a request with `vary` is answered with a list.
    return /** @type {Simulation} */ (await ask("simulate", request).catch(advised));
  }

  /** @type {(ask: Ask) => Promise<Run>} */
  async function baselineRun(ask) {
    const name = baseline.value;
    const key = JSON.stringify([name, players.value, games.value]);
    const run = cache.get(key) ?? {
      ...(await simulate(ask, { ruleset: name })),
      name: labelOf(name, await ask("ruleset", { name })),
    };
    cache.set(key, run);
    return run;
  }

  function show() {
    if (!rules) return;
    const { source } = rules;
    live.run(async (ask) => {
      const ours = { ...(await simulate(ask, { source })), name: "your rules" };
      fill(byId("plots"), report([ours, await baselineRun(ask)]));
    });
  }

  for (const menu of [baseline, players, games]) menu.onchange = show;

  return {
    update(changed) {
      rules = changed;
      const named = parentOf(rules.source, catalogue) ?? USUAL_GAME;
      if (named !== parent) baseline.value = parent = named;
      show();
    },
    stop: () => live.stop(),
  };
}
