// The list of this browser's games.

import { byId, h, note, plural } from "./dom.js";
import { goToGame } from "./links.js";
import { isRematchOffered, onOverview, refreshOverview, summary } from "./overview.js";
import { gameTitle, together } from "./people.js";
import { action, card, isConfirmed, redraw, setBar, showScreen, tell } from "./screen.js";
import { playAgain } from "./seating.js";
import { allGames, forget, keep, standings } from "./seats.js";

/** @import { Visit } from "./screen.js" */
/** @import { KeptSeat } from "./seats.js" */

const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "numeric" });
const GROUPS = [
  { id: "due", heading: "Waiting for you", phases: ["due"] },
  { id: "waiting", heading: "Waiting for others", phases: ["waiting"] },
  { id: "finished", heading: "Finished", phases: ["over", "gone"] },
];
const FORGETTING = {
  title: "Forget this game?",
  text: "It is not over. This browser will lose its seat for good, and anyone else in it will be left waiting. To end the game, open it and resign or cancel.",
  yes: "Forget it",
  no: "Keep it",
};

/**
 * Who plays a game, as the title of its entry.
 * @param {KeptSeat[]} seats
 */
function company(seats) {
  const { names, invited = [] } = standings.recall(seats[0]) ?? {};
  if (!names) return "A game";
  const players = [...names.keys()];
  if (seats.length > 1) return together({ names, invited }, players);
  return `With ${together({ names, invited }, players.toSpliced(seats[0].player, 1))}`;
}

/** @param {Visit} visit */
export function homeScreen({ signal }) {
  const list = h("div.stack", { id: "games" });

  /**
   * The games can be brought back for as long as the note that tells of it is on show.
   * @param {KeptSeat[][]} games
   */
  function forgetGames(games) {
    const undo = () => {
      games.flat().forEach(keep);
      byId("title").focus();
      refreshOverview();
      show();
    };
    games.flat().forEach(forget);
    refreshOverview();
    show();
    const button = action("button", { id: "undo" }, "Undo", undo);
    tell(note("plain", `This browser has forgotten ${plural(games.length, "game")}. `, button));
    button.focus();
  }

  /** @param {KeptSeat[]} seats */
  function entry(seats) {
    const { id, begun } = seats[0];
    const { phase, words } = summary(seats);
    const ruleset = seats[0].title ?? standings.recall(seats[0])?.ruleset ?? seats[0].ruleset;
    const details = [ruleset && gameTitle(ruleset), seats.length > 1 && "at this screen", WHEN.format(begun)];
    const isRunning = ["due", "waiting"].includes(phase) && !isRematchOffered(seats);
    const remove = async () => (!isRunning || (await isConfirmed(FORGETTING))) && forgetGames([seats]);
    const follow = async () => goToGame(await playAgain(seats));
    return h(
      "li",
      { "data-game": id },
      h(
        "a",
        { id: `game-${id}`, href: `#game=${id}` },
        h("strong", {}, company(seats)),
        h("span.quiet", {}, details.filter(Boolean).join(" · ")),
        h(`span.standing.${phase}`, {}, isRematchOffered(seats) ? "A new game is waiting" : words),
      ),
      isRematchOffered(seats) && action("button", { id: `again-${id}` }, "Play again", follow),
      action(
        "button.forget",
        { id: `forget-${id}`, "aria-label": `Forget the game: ${company(seats)}` },
        "Forget",
        remove,
      ),
    );
  }

  /** @param {(typeof GROUPS)[number]} group */
  function group({ id, heading, phases }) {
    const games = allGames().filter((seats) => phases.includes(summary(seats).phase));
    const forgetAll = action("button.forget", { id: "forget-finished" }, "Forget all of these", () =>
      forgetGames(games),
    );
    return (
      games.length > 0 &&
      card(
        `games-${id}`,
        heading,
        h("ul.games", {}, games.map(entry)),
        id === "finished" && games.length > 1 && forgetAll,
      )
    );
  }

  function show() {
    redraw(list, allGames().length ? GROUPS.map(group) : h("p.quiet", {}, "This browser has no games."));
  }

  onOverview(show, signal);
  show();
  setBar({ title: "Your games", isHome: true });
  showScreen("home", list, h("div.footer", {}, h("a.button.primary", { id: "new-game", href: "#new" }, "New game")));
}
