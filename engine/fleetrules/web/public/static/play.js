// A game that this browser has a seat in, from placing the fleets to playing again.
//
// One stage is on show at a time. Where people share the screen, only the stages of the one who has lifted the cover
// are ever made.

import { isRefusal } from "./api.js";
import { coverStage } from "./cover.js";
import { note } from "./dom.js";
import { explained } from "./live.js";
import { Match, resendMove } from "./match.js";
import { dueSeat, isRematchOffered, onOverview, refreshOverview } from "./overview.js";
import { gameTitle } from "./people.js";
import { HAS_SERVER } from "./place.js";
import { cancelledStage, newGameButton, tableStage } from "./playing.js";
import { placingStage, waitingStage } from "./preparing.js";
import { action, isConfirmed, setBar, showMessage, tell } from "./screen.js";
import { seatCompanions } from "./seating.js";
import { annotate, areSeatsAtRisk, draftFleets, invitationsOf, seatsIn } from "./seats.js";

/** @import { Refusal, Side } from "../fleetrules.js" */
/** @import { Visit } from "./screen.js" */
/** @import { KeptSeat } from "./seats.js" */

/**
 * One screen of a game. `show` gets each new side, and `clear` is called when the screen is left.
 * @typedef {{show: (side: Side) => void, clear?: () => void}} Stage
 */

const CANCELLING = {
  title: "Cancel this game?",
  text: HAS_SERVER ? "It ends for everyone, and its invitations stop working." : "It ends for everyone.",
  yes: "Yes, cancel",
  no: "Keep it",
};

/** The `seats` that this browser has in one match, and the `match` as the last of them to look sees it. */
export class Game {
  #isCovered;
  #isChangingFleet = false;
  // Whether the notice tells why no news could be had.
  #hasFailed = false;
  #title;
  #signal;
  #isClosed = false;
  /** @type {{stage: Stage, make: (game: Game) => Stage, match: Match} | undefined} The stage on show, and its origin. */
  #shown;

  /**
   * @param {KeptSeat[]} seats
   * @param {Match} match As the first of the seats sees it.
   * @param {Visit} visit
   */
  constructor(seats, match, { about, signal }) {
    this.seats = seats;
    this.match = match;
    this.invitations = invitationsOf(seats);
    this.isLocal = about.local;
    this.#isCovered = match.isShared;
    this.#title = seats[0].title;
    this.#signal = signal;
  }

  /** Shows the game, and follows it until the screen is left. */
  open() {
    this.#signal.throwIfAborted();
    this.#signal.addEventListener("abort", () => this.#close());
    this.#follow();
    if (!this.#title) this.#learnTitle();
    onOverview(() => isRematchOffered(this.seats) && this.#render(), this.#signal);
  }

  /** The seat at this screen that is to place a fleet or to move, if any. */
  dueSeat() {
    const { state, placed, view } = this.match.side;
    return dueSeat(this.seats, { state, placed, turn: view?.turn ?? null });
  }

  cover = () => {
    this.#isCovered = true;
    this.#render();
  };

  /** @param {KeptSeat} seat */
  async uncover(seat) {
    const match = await Match.open(seat, this.match.isShared);
    if (this.#isClosed) return;
    this.match.leave();
    this.match = match;
    this.#isCovered = this.#isChangingFleet = false;
    this.#follow();
  }

  changeFleet = () => {
    this.#isChangingFleet = true;
    this.#render();
  };

  /** @param {object} board */
  async place(board) {
    await this.match.place(board);
    this.#isCovered = this.match.isShared;
    this.#isChangingFleet = false;
    this.#render();
  }

  /** The rulebook's title sets house rules apart with `+`. Until it comes, the ruleset's name will do. */
  async #learnTitle() {
    const book = await this.match.rulebook().catch(() => null);
    if (!book) return;
    this.#title = book.title;
    annotate(this.match.seat.id, { title: book.title });
    this.#render();
  }

  #follow() {
    this.match.follow(
      () => this.#changed(),
      (refusal) => this.#failed(refusal),
    );
    this.#changed();
  }

  #close() {
    this.#isClosed = true;
    this.match.leave();
    this.#shown?.stage.clear?.();
    this.#shown = undefined;
  }

  /** @param {Refusal} refusal */
  #failed(refusal) {
    this.#hasFailed = true;
    if (refusal.error !== "not_found") return tell(explained(refusal));
    this.#close();
    return showGone();
  }

  #changed() {
    if (this.#hasFailed) tell();
    this.#hasFailed = false;
    if (this.match.side.state !== "placing") this.seats.forEach(draftFleets.forget);
    refreshOverview();
    this.#render();
  }

  /** @param {Side} side */
  #stageMaker({ state, ending, placed, player }) {
    if (ending === "cancelled") return cancelledStage;
    // At the end every fleet is shown to everyone.
    if (this.#isCovered && state !== "over") return coverStage;
    if (state !== "placing") return tableStage;
    return placed[player] && !this.#isChangingFleet ? waitingStage : placingStage;
  }

  #render() {
    if (this.#isClosed) return;
    const { match } = this;
    const make = this.#stageMaker(match.side);
    setBar({
      title: gameTitle(this.#title ?? match.side.ruleset),
      rules: () => match.rulebook(),
      leave: this.#wayOut(match.side),
    });
    if (make !== this.#shown?.make || match !== this.#shown.match) {
      this.#shown?.stage.clear?.();
      this.#shown = { make, match, stage: make(this) };
      if (areSeatsAtRisk()) tell(note("open", "This browser cannot keep your seat. Do not close or reload this page."));
    }
    this.#shown.stage.show(match.side);
  }

  /** @param {Side} side */
  #wayOut({ state, view, player, names }) {
    const { match } = this;
    if (state === "placing")
      return { words: "Cancel", act: async () => (await isConfirmed(CANCELLING)) && match.cancel() };
    if (state === "over" || this.#isCovered || view?.out.includes(player)) return null;
    const question = {
      title: match.isShared ? `Resign as ${names[player]}?` : "Resign?",
      text: names.length > 2 ? "You will be out of this game for good." : `${names[1 - player]} will win this game.`,
      yes: "Resign",
      no: "Play on",
    };
    return { words: "Resign", act: async () => (await isConfirmed(question)) && match.resign() };
  }
}

/** The seat is kept: the server may only be running on another data file for the moment. */
function showGone() {
  const keeper = HAS_SERVER ? "The server" : "This browser";
  const text = `${keeper} no longer has it. A game is deleted some time after its last move. Your seat stays in the list of games until you forget it.`;
  refreshOverview();
  setBar({ title: "Game" });
  showMessage(
    "gone",
    "This game has expired",
    text,
    action("button", {}, "Try again", () => location.reload()),
    newGameButton(),
  );
}

/** @type {(id: string, visit: Visit) => Promise<void>} */
export async function playScreen(id, visit) {
  if (!seatsIn(id).length) {
    const text = HAS_SERVER
      ? "A seat stays in the browser that took it. To join a game, open an invitation to it."
      : "On this site a game stays in the browser that began it.";
    setBar({ title: "Game" });
    return showMessage("refused", "This browser has no seat in this game", text, newGameButton());
  }
  try {
    await seatCompanions(id).catch((/** @type {unknown} */ error) => {
      // If the match was cancelled or has expired meanwhile, that shows once it is opened.
      if (!isRefusal(error, "not_found")) throw error;
    });
    const seats = seatsIn(id);
    await Promise.all(seats.map(resendMove));
    return new Game(seats, await Match.open(seats[0], seats.length > 1), visit).open();
  } catch (error) {
    if (!isRefusal(error, "not_found") || visit.signal.aborted) throw error;
    return showGone();
  }
}
