// The screens before a game begins: placing one's fleet, and waiting for the others.

import { picture } from "./board.js";
import { briefingCard } from "./briefing.js";
import { fill, h, note, prose, sentence } from "./dom.js";
import { Live } from "./live.js";
import { awaitedFleets, gathering } from "./people.js";
import { Placing, asStored } from "./placing.js";
import { action, card, redraw, showScreen } from "./screen.js";
import { draftFleets } from "./seats.js";

/** @import { Verdict } from "../fleetrules.js" */
/** @import { Facts, FleetStore } from "./placing.js" */
/** @import { Game, Stage } from "./play.js" */

const BY_FINGER =
  "Tap a cell to put the chosen ship there. Drag a ship to move it, or tap it to pick it up and turn it.";
const BY_MOUSE =
  "Click or drag to place a ship, or to move it. Keys: the arrows and Space, R to turn, Esc to put back, Delete to remove.";

/**
 * What a check of the fleet has found, for a player.
 * @param {Verdict} report
 * @param {Facts} facts
 */
function verdict(report, { isWhole, isEmpty, isHandEmpty, remark }) {
  if (report.valid === null) return note("open", "These ships could not be checked in time. You can still try them.");
  if (!report.valid) {
    const reasons = new Set(report.violations.map(({ message }) => `${sentence(message).replace(/\.$/, "")}.`));
    return note("bad", prose([...reasons, remark].filter(Boolean).join("\n")));
  }
  if (isWhole) return note("good", "Your fleet is complete. ", remark && "Some fleets come up more often than others.");
  if (isHandEmpty) return note("plain", isEmpty ? "Choose a ship, or take a random fleet." : "Choose the next ship.");
  return note("plain", isEmpty ? "Place your ships, or take a random fleet." : "So far, so good.");
}

/** @type {(game: Game) => Stage} */
export function placingStage(game) {
  const { match } = game;
  const { seat, outline, side } = match;
  const stopped = new AbortController();
  const said = h("div", { id: "verdict", "aria-live": "polite" });
  const people = h("div");
  const parts = {
    tray: h("div", { id: "wanted" }),
    canvas: h("div", { id: "canvas" }),
    remove: h("button", { id: "remove" }, "Remove"),
  };
  /** @type {FleetStore} */
  const draft = {
    read: () => draftFleets.recall(seat) ?? { placed: asStored(outline, side.fleet?.ships ?? []) },
    change: (fields) => draftFleets.keep(seat, fields),
  };
  const ready = action("button.primary", { id: "ready" }, "Ready", () => game.place(placing.asBoard()));
  const live = new Live(said);
  const rules = { source: outline.source, player: outline.fleets_differ ? side.player : undefined, outline };
  const placing = new Placing(rules, parts, draft, live, {
    checking: () => (ready.ariaDisabled = "true"),
    spots: (count, name) => (count ? `Dots: room for the ${name}.` : `There is no room for the ${name}.`),
    verdict(report, facts) {
      ready.ariaDisabled = String(!facts.isWhole && report.valid !== null);
      return verdict(report, facts);
    },
  });
  /** @type {(id: string, words: string, click: () => void) => HTMLElement} */
  const tool = (id, words, click) => h("button", { id, click }, words);
  const fleet = card(
    "fleet",
    match.isShared ? `${side.names[side.player]}, place your fleet` : "Place your fleet",
    parts.tray,
    parts.canvas,
    h(
      "div.fleet-tools",
      {},
      tool("random", "Random", () => placing.shuffle()),
      tool("fill", "Finish for me", () => placing.fill()),
      parts.remove,
      tool("clear", "Clear", () => placing.clear()),
    ),
    h("p.quiet.by-finger", {}, BY_FINGER),
    h("p.quiet.by-mouse", {}, BY_MOUSE),
  );
  /** @param {Event} event */
  const isTyping = ({ target }) => target instanceof Element && target.closest("input, dialog");
  addEventListener("keydown", (event) => isTyping(event) || placing.key(event), { signal: stopped.signal });

  // A host's first job is to send the links, so on a narrow screen they stand above the board. A cover has them too.
  const hasLinks = !match.isShared && side.invited.some((player) => game.invitations[player]);
  const layout = h("div.preparing");
  const players = card("people", "Players", people);
  fill(layout, hasLinks ? [players, fleet] : [fleet, players], briefingCard(match));
  showScreen("placing", layout, h("div.footer", {}, said, ready));

  return {
    show: (latest) => redraw(people, gathering(game, latest)),
    clear() {
      stopped.abort();
      live.stop();
    },
  };
}

/** @type {(game: Game) => Stage} */
export function waitingStage(game) {
  const { match } = game;
  const status = h("div", { id: "waiting", role: "status" });
  const people = h("div");
  const fleet = card(
    "fleet",
    match.isShared ? `${match.side.names[match.side.player]}’s fleet` : "Your fleet",
    h("div", { id: "canvas" }, picture(match.outline, match.side.fleet, "Your fleet")),
    h("div.fleet-tools", {}, action("button", { id: "change" }, "Change my fleet", game.changeFleet)),
  );
  showScreen(
    "waiting",
    h("div.preparing", {}, card("people", "Players", people), fleet, briefingCard(match)),
    h(
      "div.footer",
      {},
      status,
      match.isShared && action("button.primary", { id: "hide" }, "Hide my fleet", game.cover),
    ),
  );
  return {
    show(side) {
      const awaited = awaitedFleets(side);
      redraw(
        status,
        note("plain", h("strong", {}, `Waiting for ${awaited}.`), " You can close this page and come back."),
      );
      redraw(people, gathering(game, side));
    },
  };
}
