// The screen on which a game is started: its rules, and who plays.

import { Refusal, ask } from "./api.js";
import { briefing } from "./briefing.js";
import { RulesChoice } from "./choosing.js";
import { byId, fill, h, note } from "./dom.js";
import { Lineup, TABLE_SIZES } from "./lineup.js";
import { goToGame, unpacked } from "./links.js";
import { Latest, explained } from "./live.js";
import { gameTitle } from "./people.js";
import { asStored, belongTo } from "./placing.js";
import { action, card, setBar, showMessage, showScreen, tell } from "./screen.js";
import { begin } from "./seating.js";
import { allGames, draftFleets } from "./seats.js";

/** @import { Choice, Outline } from "../fleetrules.js" */
/** @import { Ask } from "./api.js" */
/** @import { Visit } from "./screen.js" */

/**
 * The rules that a link from the playground carries, in the shape of a RulesChoice.
 * @type {(source: string) => {rules: Choice, elements: HTMLElement[], settings: null}}
 */
const fixedRules = (source) => ({ rules: { source }, elements: [], settings: null });

/**
 * The ships that a link carries, as a draft stores them, if they are of this fleet.
 * @param {string} packed
 * @param {Outline} outline
 */
async function broughtFleet(packed, outline) {
  try {
    const placed = asStored(outline, JSON.parse((await unpacked(packed)) ?? ""));
    return belongTo(outline, placed) ? placed : null;
  } catch {
    return null;
  }
}

/**
 * The numbers of players with which the rules load.
 * @type {(ask: Ask, rules: Choice) => Promise<number[]>}
 */
async function allowedSizes(ask, rules) {
  const allowed = [];
  for (const players of TABLE_SIZES) {
    try {
      await ask("load", { ...rules, params: { ...rules.params, players } });
      allowed.push(players);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return allowed;
}

/**
 * `link` may carry the `rules` of the playground's editor, and a `fleet` from its Draw view.
 * @type {(link: Record<string, string | undefined>, visit: Visit) => Promise<void>}
 */
export async function setupScreen(link, { about, signal }) {
  const [source, catalogue] = await Promise.all([
    link.rules && unpacked(link.rules),
    link.rules ? [] : ask("rulesets", {}, { signal }),
  ]);
  signal.throwIfAborted();
  if (source === null) {
    const instead = h("a.button.primary", { href: "#new" }, "Choose other rules");
    return showMessage("refused", "This link’s rules cannot be read", "Was the link cut short?", instead);
  }

  const latest = new Latest();
  const summary = h("section.card", { id: "briefing", "aria-label": "These rules" });
  const choice = source ? fixedRules(source) : new RulesChoice(catalogue, about.ruleset, () => (loading = load()));
  const lineup = new Lineup(about.bots, (size) => {
    chosenSize = size;
    lineup.resize(size);
    loading = load();
  });
  /** @type {number | undefined} The number of players that the rules have by themselves. */
  let ownSize;
  /** @type {number | undefined} The number of players that the host has asked for. */
  let chosenSize;

  /**
   * Loads the chosen rules, and shows the numbers of players that they allow.
   * @param {Ask} ask
   * @returns {Promise<Choice>} The rules, with the number of players.
   */
  async function sized(ask) {
    const { rules } = choice;
    const outline = await ask("load", rules);
    if (source) showBar(`New game: ${gameTitle(outline.name)}`);
    // A house rule for another number of players has its way.
    if (ownSize !== undefined && ownSize !== outline.shots.players) chosenSize = undefined;
    ownSize = outline.shots.players;
    const allowed = await allowedSizes(ask, rules);
    const players = allowed.find((size) => size === chosenSize) ?? ownSize;
    lineup.allow([...allowed, ownSize]);
    lineup.resize(players);
    return { ...rules, params: { ...rules.params, ...(players !== ownSize && { players }) } };
  }

  /**
   * Resolves to the rules as soon as a game can be started, or to nothing if they do not load. The briefing follows.
   * @returns {Promise<Choice | undefined>}
   */
  function load() {
    return new Promise((loaded) => {
      const work = async (/** @type {Ask} */ ask) => {
        const rules = await sized(ask);
        loaded(rules);
        const [whole, changes] = await Promise.all([
          ask("describe", rules),
          ask("describe", { ...rules, changes: true }),
        ]);
        fill(summary, briefing(whole, changes));
      };
      latest.run(work, (refusal) => fill(summary, explained(refusal))).then(() => loaded(undefined));
    });
  }

  /** The rules as they were last chosen. If they do not load, the engine says why when it gets them. */
  async function currentRules() {
    for (;;) {
      const awaited = loading;
      const rules = await awaited;
      if (awaited === loading) return rules ?? choice.rules;
    }
  }

  async function start() {
    if (![...byId("screen").querySelectorAll("input")].every((field) => field.reportValidity())) return;
    const chosen = await currentRules();
    const repeated = lineup.repeatedName();
    if (repeated) {
      tell(note("bad", "Two players have the same name. Give each their own."));
      repeated.focus();
      return;
    }
    const seat = await begin(chosen, lineup.read());
    const placed =
      link.fleet && (await broughtFleet(link.fleet, await ask("load", { ...chosen, player: seat.player })));
    if (placed) draftFleets.keep(seat, { placed });
    if (!signal.aborted) goToGame(seat.id, { replace: isSeparate });
  }

  // A browser without games opens on this screen, and that entry of its history becomes the list of games.
  const isSeparate = Boolean(source) || "new" in link;
  /** @param {string} title */
  const showBar = (title) =>
    setBar({ title, isHome: !allGames().length, rules: async () => ask("describe", await currentRules()) });
  let loading = load();
  signal.addEventListener("abort", () => latest.stop());
  showBar("New game");
  return showScreen(
    "setup",
    h(
      "div.columns",
      {},
      h(
        "div.stack",
        {},
        !source && card("choice", "Rules", choice.elements),
        card("people", "Players", lineup.elements),
        // These come late, so any control below them would move from under a click.
        choice.settings,
      ),
      summary,
    ),
    h("div.footer", {}, action("button.primary", { id: "start" }, "Start the game", start)),
  );
}
