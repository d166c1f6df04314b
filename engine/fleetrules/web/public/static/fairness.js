// The Fairness view: games between bots, under the editor's rules and under their parent's.

import { reworded } from "./api.js";
import { byId, fill, h, note, options, percent, plural, prose, quiet } from "./dom.js";
import { Live } from "./live.js";
import { fillMenu, labelOf, outlineOf, parentOf } from "./offered.js";
import { histogram, intervals } from "./plots.js";

// The most that the server allows.
const SECONDS = 60;
// The same rules give the same figures.
const SEED = 1;

const share = (value) => `${percent(value, 1)}%`;
const heading = (words) => h("div.heading", {}, h("h2", {}, words));
const listed = (items, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(items.map(String));
const numbered = (noun, numbers) => `${noun}${numbers.length > 1 ? "s" : ""} ${listed(numbers)}`;

// Only a run with more than two players has `teams`. Where its rules have none, each player is one.
const nounOf = ({ seats, teams = seats }) => (teams.length < seats.length ? "team" : "player");

// `balance` is the first player's share of the games that somebody won.
function edge(run) {
  const { balance, games, teams } = run;
  if (!balance) return "every game is a draw";
  if (teams) return edgeAmongTeams(run);
  if (balance.low > 0.5) return "the first player has an edge";
  if (balance.high < 0.5) return "the second player has an edge";
  return `${plural(games, "game")} show no edge for either player`;
}

// The interval of a team's `balance` allows for the number of teams that are compared.
function edgeAmongTeams(run) {
  const { games, teams } = run;
  const [noun, even] = [nounOf(run), 1 / teams.length];
  const finding = (holds, ofOne, ofSeveral) => {
    const numbers = [...teams.keys()].filter((number) => holds(teams[number].balance));
    return numbers.length === 0 ? [] : `${numbered(noun, numbers)} ${numbers.length > 1 ? ofSeveral : ofOne}`;
  };
  const findings = [
    finding(({ low }) => low > even, "has an edge", "have an edge"),
    teams.length > 2 ? finding(({ high }) => high < even, "is at a disadvantage", "are at a disadvantage") : [],
  ].flat();
  const anyone = teams.length > 2 ? `any of the ${teams.length} ${noun}s` : "either team";
  return findings.join(", and ") || `${plural(games, "game")} show no edge for ${anyone}`;
}

// A row for each team or player, with a line at the share that each would win in a fair game.
function winsOfEach(run, at) {
  const teams = run.teams ?? run.seats;
  const rows = teams.map(({ wins }, number) => ({ name: `${nounOf(run)} ${number}`, at, ...wins }));
  return [heading(`Wins under ${run.name}`), intervals(rows, share, (1 - run.draws.value) / teams.length)];
}

function neverUsed({ name, unused = [] }) {
  if (unused.length === 0) return null;
  const names = listed(
    unused.map((tool) => `\`${tool}\``),
    "disjunction",
  );
  const words = `the bots never used ${names}, so these figures say nothing of ${unused.length > 1 ? "them" : "it"}.`;
  return note("open", "Under ", h("strong", {}, name), " ", prose(words));
}

function report(runs) {
  const series = (field) => runs.flatMap((run, at) => (run[field] ? { name: run.name, at, ...run[field] } : []));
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

export function fairnessView(catalogue, bots) {
  const [live, baseline, players, games] = [
    new Live(byId("plots")),
    byId("baseline"),
    byId("players"),
    byId("how-many"),
  ];
  const known = new Map();
  let rules, parent;
  fillMenu(baseline, catalogue);
  fill(players, options(bots));
  players.value = "hunt";

  const run = () =>
    rules &&
    live.run(async (ask) => {
      const setting = { n: Number(games.value), bots: [players.value], seed: SEED, timeout: SECONDS };
      const [name, key] = [baseline.value, JSON.stringify([baseline.value, setting])];
      const simulate = (choice) =>
        ask("simulate", { ...choice, ...setting }).catch(
          reworded("undecided", "{}; try fewer games, or a quicker bot"),
        );
      const ours = await simulate({ source: rules.source });
      if (!known.has(key))
        known.set(key, { ...(await simulate({ ruleset: name })), name: labelOf(name, await outlineOf(ask, name)) });
      fill(byId("plots"), report([{ ...ours, name: "your rules" }, known.get(key)]));
    });
  for (const menu of [baseline, players, games]) menu.onchange = run;

  return {
    update(changed) {
      rules = changed;
      const named = parentOf(rules.source, catalogue) ?? "classic";
      if (named !== parent) baseline.value = parent = named;
      run();
    },
    stop: () => live.stop(),
  };
}
