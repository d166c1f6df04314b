// A game that this browser has a seat in, from placing the fleets to playing again.
//
// One stage is on show at a time. A stage is made from the Game, and has `show(side)` and perhaps `clear()`.
// Where people share the screen, only the stages of the one who has lifted the cover are ever made.

import { coverStage } from "./cover.js";
import { note } from "./dom.js";
import { explained } from "./live.js";
import { Match, resendMove } from "./match.js";
import { dueSeat, isRematchOffered, onOverview, refreshOverview } from "./overview.js";
import { gameTitle } from "./people.js";
import { cancelledStage, newGameButton, tableStage } from "./playing.js";
import { placingStage, waitingStage } from "./preparing.js";
import { action, isConfirmed, setBar, showMessage, tell } from "./screen.js";
import { seatCompanions } from "./seating.js";
import { annotate, areSeatsAtRisk, draftFleets, invitationsOf, seatsIn } from "./seats.js";

const CANCELLING = {
  title: "Cancel this game?",
  text: "It ends for everyone, and its invitations stop working.",
  yes: "Yes, cancel",
  no: "Keep it",
};

/** The `seats` that this browser has in one match, and the `match` as the last of them to look sees it. */
class Game {
  #isCovered;
  #isChangingFleet = false;
  // Whether the notice tells why no news could be had.
  #hasFailed = false;
  #title;
  #signal;
  // The stage on show, what made it, and for which match.
  #shown = {};

  constructor(seats, { about, signal }) {
    Object.assign(this, { seats, invitations: invitationsOf(seats), isLocal: about.local });
    [this.#isCovered, this.#title, this.#signal] = [seats.length > 1, seats[0].title, signal];
    signal.addEventListener("abort", () => this.#close());
  }

  async open() {
    await Promise.all(this.seats.map(resendMove));
    await this.#sit(this.seats[0]);
    this.#changed();
    if (!this.#title) this.#learnTitle();
    onOverview(() => this.match && isRematchOffered(this.seats) && this.#render(), this.#signal);
  }

  /** The seat at this screen that is to place a fleet or to move, if any. */
  dueSeat() {
    const { state, placed, view } = this.match.side;
    return dueSeat(this.seats, { state, placed, turn: view?.turn });
  }

  cover = () => {
    this.#isCovered = true;
    this.#render();
  };

  async uncover(seat) {
    await this.#sit(seat);
    [this.#isCovered, this.#isChangingFleet] = [false, false];
    this.#changed();
  }

  changeFleet = () => {
    this.#isChangingFleet = true;
    this.#render();
  };

  async place(board) {
    await this.match.place(board);
    [this.#isCovered, this.#isChangingFleet] = [this.seats.length > 1, false];
    if (this.match) this.#render();
  }

  /** The rulebook's title sets house rules apart with `+`. Until it comes, the ruleset's name will do. */
  async #learnTitle() {
    const book = await this.match.rulebook().catch(() => null);
    if (!book || !this.match) return;
    annotate(this.match.seat.id, { title: (this.#title = book.title) });
    this.#render();
  }

  async #sit(seat) {
    const match = await Match.open(seat, this.seats.length > 1);
    this.#signal.throwIfAborted();
    this.match?.leave();
    this.match = match;
    match.follow(
      () => this.#changed(),
      (refusal) => this.#failed(refusal),
    );
  }

  #close() {
    this.match?.leave();
    this.#shown.stage?.clear?.();
    [this.match, this.#shown] = [undefined, {}];
  }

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

  #stageMaker({ state, ending, placed, player }) {
    if (ending === "cancelled") return cancelledStage;
    // At the end every fleet is shown to everyone.
    if (this.#isCovered && state !== "over") return coverStage;
    if (state !== "placing") return tableStage;
    return placed[player] && !this.#isChangingFleet ? waitingStage : placingStage;
  }

  #render() {
    const { match } = this;
    const make = this.#stageMaker(match.side);
    setBar({
      title: gameTitle(this.#title ?? match.side.ruleset),
      rules: () => match.rulebook(),
      leave: this.#wayOut(match.side),
    });
    if (make !== this.#shown.make || match !== this.#shown.match) {
      this.#shown.stage?.clear?.();
      this.#shown = { make, match, stage: make(this) };
      if (areSeatsAtRisk()) tell(note("open", "This browser cannot keep your seat. Do not close or reload this page."));
    }
    this.#shown.stage.show(match.side);
  }

  #wayOut({ state, view, player, names }) {
    const { match } = this;
    if (state === "placing")
      return { words: "Cancel", act: async () => (await isConfirmed(CANCELLING)) && match.cancel() };
    if (state === "over" || this.#isCovered || view.out.includes(player)) return null;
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
  const text =
    "The server no longer has it. A game is deleted some time after its last move. Your seat stays in the list of games until you forget it.";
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

export async function playScreen(id, page) {
  if (!seatsIn(id).length) {
    const text = "A seat stays in the browser that took it. To join a game, open an invitation to it.";
    setBar({ title: "Game" });
    return showMessage("refused", "This browser has no seat in this game", text, newGameButton());
  }
  try {
    // If the match was cancelled or has expired meanwhile, that shows once it is opened.
    await seatCompanions(id).catch((error) => error.error === "not_found" || Promise.reject(error));
    return await new Game(seatsIn(id), page).open();
  } catch (error) {
    if (error.error !== "not_found" || page.signal.aborted) throw error;
    return showGone();
  }
}
