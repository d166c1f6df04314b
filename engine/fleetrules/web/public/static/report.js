// What is said round the boards: whose turn it is or who has won, the latest news, how things stand, and the log.

import { fill, h, plural } from "./dom.js";
import { isOwnMove, latestEntries, paragraphs, saidThisTurn } from "./latest.js";
import { listed } from "./people.js";
import { hasTeams } from "./players.js";

/** @import { LogEntry, ShotRules, View } from "../fleetrules.js" */
/** @import { PlayedSide } from "./match.js" */

// More shots than this are only counted, not drawn.
const MOST_PIPS = 8;
// The news has room for so many paragraphs, besides hits on the player's fleet and a move that was only just answered.
const MOST_NEWS = 2;
// Less than a line of the log: who is this near to its end has not scrolled back.
const NEAR_END_PIXELS = 12;
// These change the course of the game, so they stand out, and are never left out of the news.
const NOTABLE = ["backfire", "lost_turn", "pass", "missed_turn", "last_turn", "out", "resign"];

/** @type {(tag: "p" | "li", paragraph: LogEntry[], view: View) => HTMLElement} */
function written(tag, paragraph, view) {
  const [{ type, player }] = paragraph;
  const classes = [
    player === view.player ? "you" : "them",
    NOTABLE.includes(type) && "notable",
    type === "end" && "end",
  ];
  return h([tag, ...classes.filter(Boolean)].join("."), {}, paragraph.map(({ text }) => text).join(" "));
}

/**
 * The tone and the words of the headline.
 * @type {(side: PlayedSide) => [tone: string, words: string]}
 */
function headline(side) {
  const { view, names, player } = side;
  if (side.state === "over" || view.turn === null) {
    const winners = names.filter((_, each) => view.teams[each] === view.winner);
    if (!winners.length) return ["plain", "It is a draw"];
    if (view.winner === view.teams[player]) return ["good", hasTeams(side) ? "Your team wins!" : "You win!"];
    return ["bad", `${listed(winners)} ${winners.length > 1 ? "win" : "wins"}`];
  }
  const isLast = view.log.some(({ type }) => type === "last_turn");
  if (view.turn === player) return ["ours", isLast ? "Your turn, the last of the game" : "Your turn"];
  const mover = isLast ? `${names[view.turn]} has the last turn` : `${names[view.turn]} is to move`;
  return ["waiting", view.out.includes(player) ? `You are out. ${mover}` : mover];
}

/**
 * Why the game is over. The log's sentence goes on to say who has won, which the headline has said already.
 * @type {(view: View, headline: string) => HTMLElement | null}
 */
function reason({ log }, headline) {
  const { type, text = "" } = log.at(-1) ?? {};
  if (type !== "end") return null;
  const outcome = [headline, `${headline}.`].find((each) => text.endsWith(` ${each}`));
  return h("p.reason", {}, outcome ? text.slice(0, -outcome.length).trimEnd() : text);
}

/**
 * How many shots the player is told are left. The only shot of a turn goes without saying.
 * @type {(view: View, rules: ShotRules) => number}
 */
function shotsToTell(view, { per_turn }) {
  const hasMoved = view.log.some((entry) => entry.round === view.round && isOwnMove(entry, view));
  // Where turns have one shot, one that a hit has earned is again the only one.
  const isLastOfSeveral = hasMoved && per_turn !== "1";
  return view.shots_left > 1 || isLastOfSeveral ? view.shots_left : 0;
}

/** @param {number} shots */
function shotsLeft(shots) {
  const pips = shots > 1 && shots <= MOST_PIPS && h("span.pips", { "aria-hidden": true }, "●".repeat(shots));
  return shots > 0 && h("span.shots", { id: "shots-left" }, pips, plural(shots, "shot"), " left");
}

/**
 * As much as there is room for of what has happened since the player's last move, with that move.
 * @param {PlayedSide} side
 * @param {LogEntry[] | null} fresh
 */
function news({ view, charts }, fresh) {
  const said = saidThisTurn(view);
  const all = paragraphs(latestEntries(view).filter((entry) => entry.type !== "end" && !said.includes(entry)));
  const isJustAnswered = fresh ? fresh.some((entry) => isOwnMove(entry, view)) : view.turn === view.player;
  /** @param {LogEntry} entry */
  const isHarm = ({ sea, cells }) => sea === view.player && cells.some((cell) => charts.own_cells[cell]?.hits > 0);
  /** @param {LogEntry[]} paragraph */
  const isKept = ([entry]) =>
    NOTABLE.includes(entry.type) || (entry.player === view.player ? isJustAnswered : isHarm(entry));
  const leftOut = all.filter((paragraph) => !isKept(paragraph)).slice(0, -MOST_NEWS);
  return all.map((paragraph) => {
    if (paragraph === leftOut[0] && paragraph !== all[0]) return h("p.more", {}, `(${leftOut.length} more in the log)`);
    return !leftOut.includes(paragraph) && written("p", paragraph, view);
  });
}

export class Report {
  status = h("div.status", { id: "game-status" });
  news = h("div.news", { id: "news" });
  state = h("ul.state", { id: "facts", "aria-label": "How things stand" });
  log = h("ol", { id: "log", tabindex: 0, "aria-label": "The game so far" });
  /** What a screen reader is told as the game goes on. */
  announcement = h("div.unseen", { id: "announcement", role: "status" });
  #isAtLogsEnd = true;
  #rules;

  /** @param {ShotRules} rules */
  constructor(rules) {
    this.#rules = rules;
    const { log } = this;
    log.onscroll = () => (this.#isAtLogsEnd = log.scrollHeight - log.clientHeight - log.scrollTop < NEAR_END_PIXELS);
    new ResizeObserver(() => this.#followLog()).observe(log);
  }

  /**
   * `fresh` has the entries of the log that have not been shown before, or is null if the log is to begin anew.
   * @type {(side: PlayedSide, fresh: LogEntry[] | null) => void}
   */
  show(side, fresh) {
    const { view } = side;
    const [tone, words] = headline(side);
    const said = saidThisTurn(view).map(({ text }) => [" ", h("span.said", {}, text)]);
    const shots = shotsToTell(view, this.#rules);
    this.status.className = `status ${tone}`;
    fill(this.status, h("strong", {}, words), " ", shotsLeft(shots), said, reason(view, words));
    fill(this.news, news(side, fresh));
    fill(
      this.state,
      view.state.map((fact) => h("li", {}, fact)),
    );
    this.#extendLog(view, fresh);
    const standing = shots ? `${words}: ${plural(shots, "shot")} left.` : `${words}.`;
    fill(this.announcement, [...(fresh ?? []).map(({ text }) => text), standing].join(" "));
  }

  /**
   * The log keeps its latest line in sight, unless the player has scrolled back to read an older one.
   * @type {(view: View, fresh: LogEntry[] | null) => void}
   */
  #extendLog(view, fresh) {
    const { log } = this;
    if (!fresh) fill(log);
    for (const paragraph of paragraphs(fresh ?? view.log)) log.append(written("li", paragraph, view));
    this.#followLog();
  }

  #followLog() {
    if (this.#isAtLogsEnd) this.log.scrollTop = this.log.scrollHeight;
  }
}
