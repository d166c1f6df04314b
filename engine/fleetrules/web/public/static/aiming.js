// Making a move: the tool in hand, the cell that is chosen, and what the referee has said of them.
//
// A move costs a turn, so a finger first chooses a cell and then confirms it. So does a mouse or a key,
// for a shot that cannot hit. Whether a move is allowed is only ever read from the view's `legal_moves`.

import { Refusal } from "./api.js";
import { knownCells } from "./looks.js";
import { Notation, SHOT, toolsOf } from "./moves.js";

const NO_PREVIEW = { struck: [], scanned: [], reach: [] };

export class Aiming {
  tool = SHOT;
  /** The cell by which a ship is held, if its move is in hand. */
  handle;
  /** The `{sea, cell}` that was pressed and not fired at, and the one under the mouse or the focus. */
  chosen;
  pointed;
  /** The moves that are on their way, or wait for the one that is. */
  queue = [];
  /** Why the last request failed, until the player or the game goes on. */
  refusal;
  hint;
  #match;
  #changed;
  #side;
  // These are for one position of the game. A preview is the route's answer, or has its `refusal`.
  #legal;
  #byTool;
  #previews;
  #isClosed = false;

  /** `changed()` is called when there is anything new to show. */
  constructor(outline, match, changed) {
    [this.outline, this.#match, this.#changed] = [outline, match, changed];
    this.tools = toolsOf(outline);
    this.notation = new Notation(outline, this.tools);
  }

  /** Nothing more is sent or shown after this. */
  close() {
    [this.#isClosed, this.#changed] = [true, () => {}];
  }

  update(side) {
    const isNew = side.moves !== this.#side?.moves;
    this.#side = side;
    if (!isNew) return;
    this.#legal = new Set(side.view.legal_moves);
    this.#byTool = new Map(this.tools.map((tool) => [tool, []]));
    for (const move of side.view.legal_moves.map((text) => this.notation.read(text)))
      this.#byTool.get(move.tool).push(move);
    this.#previews = new Map();
    this.handle = this.hint = this.refusal = undefined;
    // A cell that was chosen while the player's own move was on its way is meant for the next one.
    if (!this.isOurTurn || !this.queue.length) this.chosen = undefined;
    if (!this.isOurTurn) this.tool = SHOT;
  }

  get isOurTurn() {
    return this.#side.view.turn === this.#side.player;
  }

  /** The allowed moves with a tool, each as `Notation.read` gives it. */
  movesWith(tool) {
    return this.#byTool.get(tool);
  }

  /** The seas on which the tool in hand is aimed. */
  get seas() {
    if (!this.isOurTurn || !this.tool.hasAim) return [];
    return this.tool.isFired ? this.#side.view.targets : [this.#side.player];
  }

  /** The seas in which a move at this one would land. */
  landsIn(sea) {
    return this.tool.isFired && this.outline.shots.target === "all" ? this.#side.view.targets : [sea];
  }

  /** The move that the tool in hand would make at a cell, allowed or not, if it is aimed on that sea. */
  moveAt({ sea, cell }) {
    const { tool, handle } = this;
    if (!this.seas.includes(sea)) return undefined;
    if (tool.type !== "move") return this.notation.write({ tool, sea, cell });
    return handle && handle !== cell ? this.notation.write({ tool, cell: handle, to: cell }) : undefined;
  }

  allows(move) {
    return this.#legal.has(move);
  }

  /** The allowed move that waits to be confirmed, if there is one. */
  get ready() {
    const move = this.tool.hasAim ? this.chosen && this.moveAt(this.chosen) : this.tool.name;
    return this.allows(move) ? move : undefined;
  }

  /** What a move would do, or the `refusal` of it. It is empty until the referee has answered. */
  preview(move) {
    const previews = this.#previews;
    if (!previews.has(move)) {
      previews.set(move, NO_PREVIEW);
      const keep = (answer) => {
        previews.set(move, answer);
        this.#changed();
      };
      // Only the referee's refusal is an answer. After any other failure it can be asked again.
      const failed = ({ error, message }) =>
        error === "move" ? keep({ ...NO_PREVIEW, refusal: message }) : previews.delete(move);
      this.#match.preview(move).then(keep, failed);
    }
    return previews.get(move);
  }

  /** Why the tool in hand cannot be used at all now, as the referee says it of one move with it. */
  whyNotAtHand() {
    const { tool, seas } = this;
    const { board } = this.outline;
    if (tool.type === "move")
      return this.#side.view.uses_left[tool.name] === 0 ? "it is used up" : "none of your ships can make this move now";
    const cell = board.cells.flat().find((name) => !board.holes.includes(name));
    return this.preview(this.notation.write({ tool, sea: seas[0], cell })).refusal;
  }

  /** Why a shot at the cell cannot hit, if the charts tell that. */
  warningAt({ sea, cell }) {
    const [{ board, shots }, side] = [this.outline, this.#side];
    if (!this.tool.isFired || this.tool.isScan || !this.seas.includes(sea)) return undefined;
    const isLand = (name) => board.land.includes(name);
    const struck = () => (this.tool === SHOT ? [] : this.preview(this.moveAt({ sea, cell })).struck);
    if (isLand(cell) && struck().every(isLand)) return "No ship can lie on land.";
    if (this.tool !== SHOT || shots.repeat === "damage") return undefined;
    const open = this.landsIn(sea).filter((each) => (side.view.against?.[each] ?? side.view).untried.includes(cell));
    if (!open.length) return `${cell} has been shot already.`;
    const isWater = (each) => knownCells(side, each)[cell]?.status === "water";
    return open.every(isWater) ? `You have seen that ${cell} is water.` : undefined;
  }

  take(tool) {
    this.tool = tool;
    this.chosen = this.handle = this.refusal = undefined;
    this.#changed();
  }

  /** Lets go of the chosen cell. */
  drop() {
    this.chosen = this.refusal = undefined;
    this.#changed();
  }

  /** `place` is `{sea, cell}`. A press that `isRepeat` is the second of a double click, or a held key. */
  press(place, isTouch, isRepeat) {
    const isAgain = this.chosen?.sea === place.sea && this.chosen.cell === place.cell;
    // A quick double tap both chooses and confirms, unless there is a warning to be read in between.
    if (isRepeat && !(isTouch && isAgain && !this.warningAt(place))) return;
    this.refusal = undefined;
    const hasChangedTool = this.#takeToolFor(place);
    const move = this.moveAt(place);
    if (this.queue.includes(move)) return;
    const needsConfirming = isTouch || hasChangedTool || this.warningAt(place);
    if (this.allows(move) && (isAgain || !needsConfirming)) return void this.send(move);
    const isPickedUp = !this.allows(move) && this.#pickUp(place);
    this.chosen = isPickedUp ? undefined : place;
    this.#changed();
  }

  /** A press on a ship that can move takes up its move, and one on a rival's sea puts that away again. */
  #takeToolFor({ sea, cell }) {
    const before = this.tool;
    if (sea !== this.#side.player && !before.isFired) [this.tool, this.handle] = [SHOT];
    if (sea === this.#side.player && before === SHOT)
      this.tool = this.tools.find((tool) => this.#canMove(tool, cell)) ?? SHOT;
    return this.tool !== before;
  }

  #canMove(tool, cell) {
    return tool.type === "move" && this.movesWith(tool).some((move) => move.cell === cell);
  }

  /** Picks up the ship on a cell, or puts it down again. Returns whether it did either. */
  #pickUp({ sea, cell }) {
    const canMove = sea === this.#side.player && this.#canMove(this.tool, cell);
    if (canMove) this.handle = this.handle === cell ? undefined : cell;
    return canMove;
  }

  /**
   * Sends a move after those in the queue. Its tool is put away at once, since the next click may come
   * before the answer, and is taken up again if the move is refused.
   */
  async send(move) {
    this.queue.push(move);
    this.take(SHOT);
    if (this.queue.length > 1) return;
    while (this.queue.length && this.isOurTurn && !this.#isClosed) {
      const [next] = this.queue;
      if (!(await this.#attempt(() => this.#match.fire(next)))) {
        if (this.isOurTurn) this.tool = this.notation.read(next).tool;
        break;
      }
      this.queue.shift();
    }
    this.queue = [];
    this.#changed();
  }

  /** Asks for a hint, and takes up its tool. Returns it, unless the game has gone on meanwhile. */
  async advise() {
    const { moves } = this.#side;
    let hint;
    await this.#attempt(async () => (hint = await this.#match.hint()));
    if (!hint?.move || moves !== this.#side.moves) return void this.#changed();
    const move = this.notation.read(hint.move);
    this.hint = { ...hint, ...move, sea: move.tool.isFired ? hint.sea : this.#side.player };
    this.take(move.tool);
    if (move.to) this.handle = move.cell;
    return this.hint;
  }

  /** Returns whether the request was granted. */
  async #attempt(request) {
    try {
      await request();
      return true;
    } catch (error) {
      if (error instanceof Refusal) this.refusal = error.message;
      else if (error.name !== "AbortError") reportError(error);
      return false;
    }
  }
}
