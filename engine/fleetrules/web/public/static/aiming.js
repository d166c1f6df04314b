// Making a move: the tool in hand, the cell that is chosen, and what the referee has said of them.
//
// A move costs a turn, so a finger first chooses a cell and then confirms it. So does a mouse or a key,
// for a shot that cannot hit. Whether a move is allowed is only ever read from the view's `legal_moves`.

import { Refusal, isRefusal } from "./api.js";
import { knownCells } from "./looks.js";
import { Notation, SHOT, toolsOf } from "./moves.js";
import { isCalledOff } from "./screen.js";

/** @import { Hint, Preview } from "../fleetrules.js" */
/** @import { Match, PlayedSide } from "./match.js" */
/** @import { Move, Tool } from "./moves.js" */

/** @typedef {{sea: number, cell: string}} Aim A cell in a player's sea. */

/** @type {Preview} */
const NO_PREVIEW = { struck: [], scanned: [], reach: [] };

export class Aiming {
  tool = SHOT;
  /** @type {string | undefined} The cell by which a ship is held, if its move is in hand. */
  handle;
  /** @type {Aim | undefined} What was pressed and not fired at. */
  chosen;
  /** @type {Aim | undefined} What is under the mouse or the focus. */
  pointed;
  /** @type {string[]} The moves that are on their way, or wait for the one that is. */
  queue = [];
  /** @type {string | undefined} Why the last request failed, until the player or the game goes on. */
  refusal;
  /** @type {(Hint & Move) | undefined} */
  hint;
  #match;
  #changed;
  #side;
  #isClosed = false;
  // The rest are for one position of the game.
  /** @type {Set<string>} */
  #legal = new Set();
  /** @type {Map<Tool, Move[]>} */
  #byTool = new Map();
  /** @type {Map<string, Preview & {refusal?: string}>} */
  #previews = new Map();

  /**
   * @param {Match} match
   * @param {PlayedSide} side
   * @param {() => void} changed It is called when there is anything new to show.
   */
  constructor(match, side, changed) {
    this.outline = match.outline;
    this.tools = toolsOf(this.outline);
    this.notation = new Notation(this.outline, this.tools);
    this.#match = match;
    this.#side = side;
    this.#changed = changed;
    this.#beginPosition();
  }

  /** Nothing more is sent or shown after this. */
  close() {
    this.#isClosed = true;
    this.#changed = () => {};
  }

  /** @param {PlayedSide} side */
  update(side) {
    const isNew = side.moves !== this.#side.moves;
    this.#side = side;
    if (isNew) this.#beginPosition();
  }

  #beginPosition() {
    const { legal_moves } = this.#side.view;
    this.#legal = new Set(legal_moves);
    this.#byTool = new Map(this.tools.map((tool) => [tool, []]));
    for (const move of legal_moves.map((text) => this.notation.read(text))) this.movesWith(move.tool).push(move);
    this.#previews = new Map();
    this.handle = this.hint = this.refusal = undefined;
    // A cell that was chosen while the player's own move was on its way is meant for the next one.
    if (!this.isOurTurn || !this.queue.length) this.chosen = undefined;
    if (!this.isOurTurn) this.tool = SHOT;
  }

  get isOurTurn() {
    return this.#side.view.turn === this.#side.player;
  }

  /**
   * The allowed moves with a tool.
   * @param {Tool} tool
   */
  movesWith(tool) {
    return this.#byTool.get(tool) ?? [];
  }

  /** The seas on which the tool in hand is aimed. */
  get seas() {
    if (!this.isOurTurn || !this.tool.hasAim) return [];
    return this.tool.isFired ? this.#side.view.targets : [this.#side.player];
  }

  /**
   * The seas in which a move at this one would land.
   * @param {number} sea
   */
  landsIn(sea) {
    return this.tool.isFired && this.outline.shots.target === "all" ? this.#side.view.targets : [sea];
  }

  /**
   * The move that the tool in hand would make at a cell, allowed or not, if it is aimed on that sea.
   * @param {Aim} aim
   */
  moveAt({ sea, cell }) {
    const { tool, handle } = this;
    if (!this.seas.includes(sea)) return undefined;
    if (tool.type !== "move") return this.notation.write({ tool, sea, cell });
    return handle && handle !== cell ? this.notation.write({ tool, cell: handle, to: cell }) : undefined;
  }

  /** @param {string | undefined} move */
  allows(move) {
    return move !== undefined && this.#legal.has(move);
  }

  /** The allowed move that waits to be confirmed, if there is one. */
  get ready() {
    const move = this.tool.hasAim ? this.chosen && this.moveAt(this.chosen) : this.tool.name;
    return this.allows(move) ? move : undefined;
  }

  /**
   * What a move would do, or the `refusal` of it. It is empty until the referee has answered.
   * @type {(move: string) => Preview & {refusal?: string}}
   */
  preview(move) {
    const previews = this.#previews;
    if (!previews.has(move)) {
      previews.set(move, NO_PREVIEW);
      /** @param {Preview & {refusal?: string}} answer */
      const keep = (answer) => {
        previews.set(move, answer);
        this.#changed();
      };
      // Only the referee's refusal is an answer. After any other failure it can be asked again.
      const failed = (/** @type {unknown} */ error) =>
        isRefusal(error, "move") ? keep({ ...NO_PREVIEW, refusal: error.message }) : previews.delete(move);
      this.#match.preview(move).then(keep, failed);
    }
    return previews.get(move) ?? NO_PREVIEW;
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

  /**
   * Why a shot at the cell cannot hit, if the charts tell that.
   * @param {Aim} aim
   */
  warningAt({ sea, cell }) {
    const { board, shots } = this.outline;
    const side = this.#side;
    if (!this.tool.isFired || this.tool.isScan || !this.seas.includes(sea)) return undefined;
    /** @param {string} name */
    const isLand = (name) => board.land.includes(name);
    const struck = () =>
      this.tool === SHOT ? [] : this.preview(this.notation.write({ tool: this.tool, sea, cell })).struck;
    if (isLand(cell) && struck().every(isLand)) return "No ship can lie on land.";
    if (this.tool !== SHOT || shots.repeat === "damage") return undefined;
    const open = this.landsIn(sea).filter((each) => (side.view.against?.[each] ?? side.view).untried?.includes(cell));
    if (!open.length) return `${cell} has been shot already.`;
    /** @param {number} each */
    const isWater = (each) => knownCells(side, each)[cell]?.status === "water";
    return open.every(isWater) ? `You have seen that ${cell} is water.` : undefined;
  }

  /** @param {Tool} tool */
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

  /**
   * @param {Aim} aim
   * @param {boolean} isTouch
   * @param {boolean} isRepeat Whether this is the second press of a double click, or a held key.
   */
  press(aim, isTouch, isRepeat) {
    const isAgain = this.chosen?.sea === aim.sea && this.chosen.cell === aim.cell;
    // A quick double tap both chooses and confirms, unless there is a warning to be read in between.
    if (isRepeat && !(isTouch && isAgain && !this.warningAt(aim))) return;
    this.refusal = undefined;
    const hasChangedTool = this.#takeToolFor(aim);
    const move = this.moveAt(aim);
    if (move && this.queue.includes(move)) return;
    const needsConfirming = isTouch || hasChangedTool || this.warningAt(aim);
    if (move && this.allows(move) && (isAgain || !needsConfirming)) {
      this.send(move);
      return;
    }
    const isPickedUp = !this.allows(move) && this.#pickUp(aim);
    this.chosen = isPickedUp ? undefined : aim;
    this.#changed();
  }

  /**
   * A press on a ship that can move takes up its move, and one on a rival's sea puts that away again. Returns whether
   * the tool has changed.
   * @param {Aim} aim
   */
  #takeToolFor({ sea, cell }) {
    const before = this.tool;
    if (sea !== this.#side.player && !before.isFired) {
      this.tool = SHOT;
      this.handle = undefined;
    }
    if (sea === this.#side.player && before === SHOT)
      this.tool = this.tools.find((tool) => this.#canMove(tool, cell)) ?? SHOT;
    return this.tool !== before;
  }

  /** @type {(tool: Tool, cell: string) => boolean} */
  #canMove(tool, cell) {
    return tool.type === "move" && this.movesWith(tool).some((move) => move.cell === cell);
  }

  /**
   * Picks up the ship on a cell, or puts it down again. Returns whether it did either.
   * @param {Aim} aim
   */
  #pickUp({ sea, cell }) {
    const canMove = sea === this.#side.player && this.#canMove(this.tool, cell);
    if (canMove) this.handle = this.handle === cell ? undefined : cell;
    return canMove;
  }

  /**
   * Sends a move after those in the queue. Its tool is put away at once, since the next click may come
   * before the answer, and is taken up again if the move is refused.
   * @param {string} move
   */
  async send(move) {
    this.queue.push(move);
    this.take(SHOT);
    if (this.queue.length > 1) return;
    while (this.queue.length && this.isOurTurn && !this.#isClosed) {
      const [next] = this.queue;
      try {
        await this.#match.fire(next);
      } catch (error) {
        this.#failed(error);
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
    const hint = await this.#match.hint().catch((/** @type {unknown} */ error) => this.#failed(error));
    if (!hint?.move || moves !== this.#side.moves) {
      this.#changed();
      return undefined;
    }
    const move = this.notation.read(hint.move);
    this.hint = { ...hint, ...move, sea: move.tool.isFired ? hint.sea : this.#side.player };
    this.take(move.tool);
    if (move.to) this.handle = move.cell;
    return this.hint;
  }

  /** @type {(error: unknown) => undefined} */
  #failed(error) {
    if (error instanceof Refusal) this.refusal = error.message;
    else if (!isCalledOff(error)) reportError(error);
  }
}
