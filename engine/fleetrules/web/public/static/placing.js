// Placing ships one at a time. The engine says which spots remain, and what is wrong with a drop.

import { isRefusal } from "./api.js";
import { Board, hulls } from "./board.js";
import { fill, h } from "./dom.js";
import { onFingerDrag } from "./dragging.js";
import { Hand, keyOf } from "./hand.js";
import { cellsOf, kindLabel, numberWanted, ownKinds, silhouette } from "./lists.js";
import { listen } from "./pointing.js";
import { sample, unfairnessOf } from "./sampling.js";
import { Topology } from "./topology.js";

/**
 * @import { Outline, PlacedShip, Verdict } from "../fleetrules.js"
 * @import { LabelledKind, Look } from "./board.js"
 * @import { Child } from "./dom.js"
 * @import { Live } from "./live.js"
 * @import { Rules } from "./loading.js"
 * @import { Cell } from "./topology.js"
 */

/**
 * A ship as a draft stores it: by rows and columns, which outlast a change of the board's labels.
 * @typedef {{ kind: string, cells: Cell[], vital: Cell[] }} StoredShip
 */

/**
 * Where the ships are kept.
 * @typedef {{ read(): { placed?: StoredShip[] }, change(fields: { placed: StoredShip[] }): unknown }} FleetStore
 */

/**
 * What a verdict is about. The `remark` is a sentence on the last action, such as why it could not be done.
 * @typedef {{ isWhole: boolean, isEmpty: boolean, isHandEmpty: boolean, remark?: string }} Facts
 */

/**
 * The words of one page.
 * @typedef {object} Voice
 * @property {(count: number, name: string) => string} spots How many spots are left for the kind in hand.
 * @property {(report: Verdict, facts: Facts) => Child} verdict
 * @property {() => unknown} [checking] Called whenever the last verdict no longer holds.
 */

/** @type {Look} */
const DOT = { classes: ["spot"], text: "•", meaning: "a spot" };
const NO_DOTS = "There are no dots, since it takes too long to find every place where this ship can go.";

/** @param {unknown} error */
const nullIfUndecided = (error) => (isRefusal(error, "undecided") ? null : Promise.reject(error));

/**
 * The stored `ships` that these rules have and that lie on their board, and the `others`, as stored.
 * @type {(outline: Outline, stored: StoredShip[]) => { ships: PlacedShip[], others: StoredShip[] }}
 */
function recalled(outline, stored) {
  const topology = new Topology(outline.board);
  const kinds = new Set(ownKinds(outline).map(({ kind }) => kind));
  const names = (/** @type {Cell[]} */ cells) => cells.map((cell) => topology.nameOf(cell));
  const fitting = stored.filter(({ kind, cells }) => kinds.has(kind) && cells.every((cell) => topology.has(cell)));
  return {
    ships: fitting.map(({ kind, cells, vital }) => ({ kind, cells: names(cells), vital: names(vital) })),
    others: stored.filter((ship) => !fitting.includes(ship)),
  };
}

/**
 * Throws if a ship is on a cell that the board lacks.
 * @type {(outline: Outline, ships: PlacedShip[]) => StoredShip[]}
 */
export function asStored({ board }, ships) {
  const topology = new Topology(board);
  const located = (/** @type {string[]} */ names) => names.map((name) => topology.cellNamed(name));
  return ships.map(({ kind, cells, vital = [] }) => ({ kind, cells: located(cells), vital: located(vital) }));
}

/**
 * Whether stored ships are worth offering under these rules, going by their kinds, sizes and numbers. Whether they
 * are valid there is for the engine to say.
 * @type {(outline: Outline, stored: StoredShip[]) => boolean}
 */
export function belongTo(outline, stored) {
  const { ships, others } = recalled(outline, stored);
  const suits = (/** @type {LabelledKind} */ { kind, shapes, max }) => {
    const sizes = shapes.map((rows) => rows.join("").replaceAll(".", "").length);
    const ofKind = ships.filter((ship) => ship.kind === kind);
    return ofKind.length <= max && ofKind.every(({ cells }) => sizes.includes(cells.length));
  };
  return others.length === 0 && ownKinds(outline).every(suits);
}

/** @param {LabelledKind} kind */
const nameOf = ({ name }) => name.replaceAll("_", " ");

/**
 * The R key also turns under a layout without Latin letters.
 * @param {KeyboardEvent} event
 */
const isTurnKey = ({ key, code }) => (/^[a-z]$/i.test(key) ? key.toLowerCase() === "r" : code === "KeyR");

/** A board and a tray of ships, for placing one fleet under one set of rules. */
export class Placing {
  #rules;
  #removeButton;
  #store;
  #live;
  #voice;
  #board;
  #kinds;
  // The ships on the board, which are without one that has been lifted.
  #ships;
  // Those that an earlier text of the draft had. They come back with that text.
  #others;
  /** @type {Hand | undefined} */
  #hand;
  /** @type {Cell | null} */
  #pointed = null;
  // Whether a held mouse has the ship, so that to let go drops it.
  #isCarried = false;
  /** @type {Set<string>} */
  #faults = new Set();
  /**
   * The keys of the spots for the kind in hand; null until they are known.
   * @type {Set<string> | null}
   */
  #spots = null;
  #spotsTookTooLong = false;
  /**
   * The names of the cells at which a drop would land on a spot.
   * @type {Set<string>}
   */
  #dots = new Set();
  #tray;
  #turner = h("button", { id: "turn", click: () => this.#turn() });
  #remaining = h("p.quiet", { id: "spots", "aria-live": "polite" });

  /**
   * Fills the `tray` and the `canvas`, and checks the ships that are stored.
   * @param {Rules} rules
   * @param {{ tray: HTMLElement, canvas: HTMLElement, remove: HTMLButtonElement }} parts
   * @param {FleetStore} store
   * @param {Live} live Runs the checks, and its element shows their outcome.
   * @param {Voice} voice
   */
  constructor(rules, { tray, canvas, remove }, store, live, voice) {
    this.#rules = rules;
    this.#removeButton = remove;
    this.#store = store;
    this.#live = live;
    this.#voice = voice;
    const { ships, others } = recalled(rules.outline, this.#stored);
    this.#ships = ships;
    this.#others = others;
    this.#kinds = ownKinds(rules.outline);
    this.#board = new Board(rules.outline.board, "Your fleet");
    this.#listen();
    this.#tray = new Map(this.#kinds.map((kind) => [kind, this.#buttonFor(kind)]));
    const buttons = [...this.#tray.values(), this.#turner];
    fill(canvas, this.#board.element);
    fill(tray, h("div.fleet.tray", { role: "group", "aria-label": "Ships to place" }, buttons), this.#remaining);
    this.#pick(this.#next());
  }

  clear() {
    this.#others = [];
    this.#hand = undefined;
    this.#keep([]);
    this.#pick(this.#next());
  }

  /** Places the rest of the fleet at random. If the ships so far break a rule, that is shown instead. */
  fill() {
    this.#sample(this.#ships);
  }

  /** Places the whole fleet at random. */
  shuffle() {
    this.#sample([]);
  }

  /** The fleet as a board to send. A ship that has been lifted is where it lay. */
  asBoard() {
    return { ships: recalled(this.#rules.outline, this.#stored).ships };
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const lifted = this.#hand?.lifted;
    if (isTurnKey(event)) this.#turn();
    else if (event.key === "Escape" && lifted) this.#cancelLift();
    else if (event.key === "Escape") this.#remove();
    else if (event.key === "Delete" || event.key === "Backspace") this.#remove(lifted ?? this.#shipPointedAt());
  }

  get #stored() {
    return this.#store.read().placed ?? [];
  }

  #listen() {
    const board = this.#board;
    listen(board, {
      press: (cell, isTouch, isRepeat) => this.#press(cell, isTouch, isRepeat),
      release: (cell) => this.#isCarried && this.#drop(cell),
      point: (cell) => this.#point(cell),
    });
    onFingerDrag(board, {
      start: (cell) => this.#grab(cell),
      move: (cell) => this.#point(cell),
      end: (cell) => {
        this.#pointed = null;
        this.#drop(cell);
      },
    });
    board.grid.oncontextmenu = (event) => {
      event.preventDefault();
      this.#turn();
    };
    // A mouse presses before its clicks are counted. So the second of a double click has lifted what the first dropped.
    board.grid.onmousedown = ({ detail }) => {
      if (detail > 1 && this.#hand?.lifted) this.#cancelLift();
    };
    this.#removeButton.onclick = () => {
      this.#remove();
      // The button is now disabled, and cannot keep the focus.
      board.focus();
    };
  }

  /** @param {LabelledKind} kind */
  #buttonFor(kind) {
    const carry = (/** @type {PointerEvent} */ { pointerType, button }) => {
      if (pointerType !== "mouse" || button !== 0 || this.#placed(kind) >= kind.max) return;
      this.#startCarrying();
      this.#pick(kind);
    };
    return h("button", { click: () => this.#pick(kind), pointerdown: carry });
  }

  /** @param {PlacedShip[]} ships Those that stay. */
  #sample(ships) {
    const { source, player } = this.#rules;
    this.#voice.checking?.();
    this.#live.run(async (ask) => {
      if (ships.length > 0) {
        const { valid } = await ask("check", { source, player, board: { ships }, partial: true });
        if (valid === false) return this.#check("The rest cannot be placed until you move or remove a ship.");
      }
      const [layout] = await sample(ask, { source, player, given: { ships } });
      this.#hand = undefined;
      this.#keep(layout.ships);
      return this.#check(unfairnessOf(layout));
    });
  }

  /** @param {Cell} cell */
  #shipOn(cell) {
    const name = this.#board.topology.nameOf(cell);
    return this.#ships.findLast(({ cells }) => cells.includes(name));
  }

  /** The ship under the mouse, or else the one that has the focus. */
  #shipPointedAt() {
    const cell = this.#pointed ?? this.#board.cellsByElement.get(document.activeElement);
    return cell && this.#shipOn(cell);
  }

  /**
   * Empties the hand. A ship that was lifted leaves the fleet, and so does the one that is given.
   * @param {PlacedShip} [ship]
   */
  #remove(ship) {
    this.#hand = undefined;
    this.#keep(this.#ships.filter((other) => other !== ship));
    this.#check();
  }

  #cancelLift() {
    this.#isCarried = false;
    this.#putBack();
    this.#keep(this.#ships);
    this.#pick(this.#next());
  }

  /** The ship is carried until the mouse is let go, anywhere. */
  #startCarrying() {
    this.#isCarried = true;
    addEventListener("pointerup", () => (this.#isCarried = false), { once: true });
  }

  /** Puts a ship that was lifted back where it lay. */
  #putBack() {
    if (!this.#hand?.lifted) return;
    this.#ships = [...this.#ships, this.#hand.lifted];
    this.#hand.letGo();
  }

  /**
   * How many ships of a kind are on the board.
   * @param {LabelledKind} kind
   */
  #placed(kind) {
    return this.#ships.filter((ship) => ship.kind === kind.kind).length;
  }

  /** The kind to go on with: the same one, or else the first that the fleet still needs. */
  #next() {
    const needed = this.#kinds.filter((kind) => this.#placed(kind) < kind.min);
    return needed.find((kind) => kind === this.#hand?.kind) ?? needed.at(0);
  }

  /** @param {LabelledKind | undefined} kind The one to have in hand. */
  #pick(kind) {
    if (kind !== this.#hand?.kind) {
      this.#putBack();
      this.#hand = kind && new Hand(this.#board.topology, kind);
    }
    this.#check();
  }

  #turn() {
    this.#hand?.turn();
    this.#paint();
  }

  /** @param {Cell | null} cell */
  #point(cell) {
    this.#pointed = cell;
    this.#paintBoard();
  }

  /**
   * Takes up the ship under a dragging finger, unless a tap has lifted it already. Returns whether there is one.
   * @param {Cell} cell
   */
  #grab(cell) {
    if (this.#shipOn(cell)) this.#press(cell, true, false);
    return Boolean(this.#hand?.lifted);
  }

  /**
   * @param {Cell} cell
   * @param {boolean} isTouch
   * @param {boolean} isRepeat
   */
  #press(cell, isTouch, isRepeat) {
    const ship = this.#shipOn(cell);
    if (ship && isRepeat) return;
    // A finger does not hover, so a ship in hand shows only where it was picked up.
    this.#pointed = isTouch && !ship ? null : cell;
    const kind = this.#kinds.find((each) => each.kind === ship?.kind);
    if (!ship || !kind) return this.#drop(cell);
    this.#putBack();
    this.#hand = new Hand(this.#board.topology, kind);
    this.#hand.lift(ship, cell);
    if (!isTouch) this.#startCarrying();
    // The store keeps the ship where it was, until it is dropped or removed.
    this.#ships = this.#ships.filter((other) => other !== ship);
    this.#check();
  }

  /** @param {Cell} cell */
  #drop(cell) {
    const ship = this.#hand?.at(cell);
    if (!ship) return;
    this.#hand?.letGo();
    this.#keep([...this.#ships, ship]);
    this.#pick(this.#next());
  }

  /** @param {PlacedShip[]} ships */
  #keep(ships) {
    this.#ships = ships;
    const placed = [...asStored(this.#rules.outline, ships), ...this.#others];
    if (JSON.stringify(placed) !== JSON.stringify(this.#stored)) this.#store.change({ placed });
  }

  /**
   * Shows the ships as they are, and then what the engine says of them.
   * @param {string} [remark]
   */
  #check(remark) {
    const { source, player } = this.#rules;
    const board = { ships: this.#ships };
    const kind = this.#hand?.kind.kind;
    const isEmpty = this.#ships.length === 0;
    const mayBeWhole = !isEmpty && !this.#next();
    this.#faults = new Set();
    this.#spots = null;
    this.#spotsTookTooLong = false;
    this.#voice.checking?.();
    this.#paint();
    this.#live.run(async (ask) => {
      const asWhole = mayBeWhole ? await ask("check", { source, player, board }) : null;
      const report = asWhole?.valid ? asWhole : await ask("check", { source, player, board, partial: true });
      const spots =
        kind && report.valid ? await ask("spots", { source, player, kind, given: board }).catch(nullIfUndecided) : [];
      this.#faults = cellsOf(report.violations);
      this.#spots = report.valid === null || !spots ? null : new Set(spots.map(keyOf));
      this.#spotsTookTooLong = !spots;
      const facts = { isWhole: report === asWhole, isEmpty, isHandEmpty: !kind, remark };
      fill(this.#live.elements[0], this.#voice.verdict(report, facts));
      this.#paint();
    });
  }

  #paint() {
    const { topology, cellsByElement } = this.#board;
    const dots = [...cellsByElement.values()].filter((cell) => {
      const ship = this.#spots && this.#hand?.exactlyAt(cell);
      return ship && this.#spots?.has(keyOf(ship));
    });
    this.#dots = new Set(dots.map((cell) => topology.nameOf(cell)));
    this.#paintTray();
    this.#paintBoard();
  }

  #paintTray() {
    const { shape } = this.#board;
    const hand = this.#hand;
    for (const [kind, button] of this.#tray) {
      const tally = h("span.quiet", {}, `${this.#placed(kind)}/${numberWanted(kind)}`);
      fill(button, kindLabel(shape, kind, [`${nameOf(kind)} `, tally]));
      button.ariaPressed = String(kind === hand?.kind);
      button.disabled = this.#placed(kind) >= kind.max;
    }
    fill(this.#turner, "↻ Turn", hand && silhouette(shape, hand.rows));
    this.#turner.disabled = !hand || hand.kind.orientations.length === 1;
    this.#removeButton.disabled = !hand?.lifted;
    const spots = this.#faults.size === 0 && this.#spots;
    if (this.#spotsTookTooLong) fill(this.#remaining, NO_DOTS);
    else fill(this.#remaining, hand && spots && this.#voice.spots(spots.size, nameOf(hand.kind)));
  }

  /**
   * What sets the ship in hand apart. Until the spots are known, it neither fits nor fails to.
   * @param {PlacedShip} ship
   * @returns {Look}
   */
  #lookInHand(ship) {
    if (!this.#spots) return { classes: ["held"], meaning: "ship in hand" };
    if (this.#spots.has(keyOf(ship))) return { classes: ["held", "fits"], meaning: "ship in hand" };
    return { classes: ["held", "misfit"], meaning: "ship in hand, no room" };
  }

  #paintBoard() {
    const { outline } = this.#rules;
    const ship = this.#pointed && !this.#shipOn(this.#pointed) && this.#hand?.at(this.#pointed);
    const inHand = ship ? this.#lookInHand(ship) : {};
    const heldAt = hulls(outline, { ships: ship ? [ship] : [] });
    const placedAt = hulls(outline, { ships: this.#ships });
    this.#board.show((r, c) => {
      const held = heldAt(r, c);
      if (held) return { ...held, ...inHand };
      return placedAt(r, c) ?? (this.#dots.has(outline.board.cells[r][c]) ? DOT : {});
    }, this.#faults);
  }
}
