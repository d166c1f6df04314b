// What is said round the boards of a game: how it stands, and what has just happened.

import { h, note, plural, prose, sentence } from "./dom.js";
import { ending, opponent } from "./story.js";

const USUAL_SCORE = "count(s for s in ships if s.sunk)";
// A place that is longer is cut short, and whole in its tooltip.
const CELLS_LISTED = 8;

function variable([name, value]) {
  const shown = Array.isArray(value)
    ? value.slice(0, CELLS_LISTED).join(" ") + (value.length > CELLS_LISTED ? " …" : "") || "nowhere"
    : String(value);
  return h("li", { title: String(value) }, h("code", {}, name), " ", h("strong", {}, shown));
}

export function facts({ name, shots }, { bot, view, scores, player }) {
  const made = view.fired.reduce((sum, { moves }) => sum + moves.length, view.pending.length);
  const fact = (...words) => h("li", {}, words);
  const score = shots.score === USUAL_SCORE ? "ships sunk" : h("code", {}, shots.score);
  return [
    fact(h("strong", {}, name), bot ? ` against the bot ${bot}` : " against a friend"),
    fact("Round ", h("strong", {}, view.round)),
    shots.limit !== null && fact("Moves left ", h("strong", {}, `${shots.limit - made} of ${shots.limit}`)),
    // While the game runs, a score may tell of the hidden fleet.
    scores
      ? fact("Score ", h("strong", {}, `${scores[player]} : ${scores[1 - player]}`))
      : (shots.limit !== null || score !== "ships sunk") && fact("Scored at the end by ", score),
    Object.entries(view.variables).map(variable),
  ];
}

/** `advice` says what to do next, if that is not plain. */
export function status({ side, seat, refusal }, advice) {
  const { view } = side;
  const isOurs = view.turn === view.player;
  const [tone, headline, reason] =
    side.state === "over"
      ? ending(side)
      : ["plain", isOurs ? `Your turn: ${plural(view.shots_left, "shot")}.` : `${opponent(side)} is to move.`];
  const { lines } = seat.story;
  const news = lines.slice(
    Math.max(
      0,
      lines.findLastIndex(({ by }) => by === "you"),
    ),
  );
  const pending = view.pending.length > 0 && `Awaiting replies to ${view.pending.join(" ")}.`;
  return [
    refusal && note("bad", prose(sentence(refusal.message))),
    note(
      tone,
      h("strong", {}, headline),
      " ",
      reason ?? (advice || pending),
      news.map(({ by, text }) => h(`div.${by}`, {}, text)),
    ),
  ];
}
