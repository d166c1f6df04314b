// Placing ships one at a time. The server says which spots remain, and what is wrong with a drop.

import { Board, hulls, kindsOf } from "./board.js";
import { fill, h } from "./dom.js";
import { onFingerDrag } from "./dragging.js";
import { Hand } from "./hand.js";
import { fairnessOf, sample } from "./layouts.js";
import { cellsOf, kindLabel, silhouette } from "./lists.js";
import { listen } from "./pointing.js";
import { Topology } from "./topology.js";

const keyOf = ({ cells, vital = [] }) => JSON.stringify([cells.toSorted(), vital.toSorted()]);

/** By identifier, without the kinds that only another player's fleet has. */
const ownKinds = (outline) => new Map([...kindsOf(outline)].filter(([, { max }]) => max));

/** The stored `ships` that these rules have and that lie on their board, and the `others`, as stored. */
function recalled(outline, stored) {
  const [{ exists }, kinds] = [new Topology(outline.board), ownKinds(outline)];
  const names = (cells) => cells.map(([r, c]) => outline.board.cells[r][c]);
  const fits = ({ kind, cells }) => kinds.has(kind) && cells.every(([r, c]) => exists[r]?.[c]);
  const ships = stored
    .filter(fits)
    .map(({ kind, cells, vital }) => ({ kind, cells: names(cells), vital: names(vital) }));
  return { ships, others: stored.filter((ship) => !fits(ship)) };
}

/** Ships as a draft stores them: by row and column, which outlast a change of the board's labels. */
export function asStored({ board }, ships) {
  const { positions } = new Topology(board);
  const located = (names = []) => names.map((name) => positions.get(name));
  return ships.map(({ kind, cells, vital }) => ({ kind, cells: located(cells), vital: located(vital) }));
}

/** Whether the stored ships could all be of this fleet, going by their kinds, sizes and numbers. */
export function belongTo(outline, stored) {
  const [{ ships, others }, kinds] = [recalled(outline, stored), ownKinds(outline)];
  const sizeOf = (rows) => rows.join("").replaceAll(".", "").length;
  const belongs = ({ kind, cells }) =>
    kinds.get(kind).shapes.some((rows) => sizeOf(rows) === cells.length) &&
    ships.filter((ship) => ship.kind === kind).length <= kinds.get(kind).max;
  return !others.length && ships.every(belongs);
}

const nameOf = ({ name }) => name.replaceAll("_", " ");

/** The R key also turns under a layout without Latin letters. */
const isTurnKey = ({ key, code }) => (/^[a-z]$/i.test(key) ? key.toLowerCase() === "r" : code === "KeyR");

export class Placing {
  #rules;
  #board;
  #kinds;
  #ships;
  // Those that an earlier text of the draft had. They come back with that text.
  #others;
  #hand;
  #pointed;
  // Whether a held mouse has the ship, so that to let go drops it.
  #isCarried = false;
  #faults;
  // The keys of the spots for the kind in hand; null until they are known.
  #spots;
  // The cells at which a drop would land on one, as "r,c".
  #dots;
  #tray;
  #turner = h("button", { id: "turn", click: () => this.#turn() });
  #remaining = h("p.quiet", { id: "spots", "aria-live": "polite" });

  /**
   * `parts` has the elements for the `tray` of ships and for the `canvas`, and the `remove` button. `draft` has
   * `read()` and `change({placed})`. `live` runs the checks, and its element shows their outcome.
   *
   * `voice` words things for its page: `spots(count, name)` for the kind in hand, and
   * `verdict(report, {isWhole, isEmpty, isHandEmpty, remark})`.
   * If it has `checking()`, that is called whenever the last verdict no longer holds.
   */
  constructor(parts, draft, live, voice) {
    Object.assign(this, { parts, draft, live, voice });
    parts.remove.onclick = () => {
      this.#remove();
      // The button is now disabled, and cannot keep the focus.
      this.#board.grid.querySelector('[tabindex="0"]').focus({ preventScroll: true });
    };
  }

  show(rules) {
    const { outline } = (this.#rules = rules);
    ({ ships: this.#ships, others: this.#others } = recalled(outline, this.#stored));
    [this.#kinds, this.#hand, this.#pointed] = [ownKinds(outline)];
    this.#board = listen(new Board(outline.board, "Your fleet"), {
      press: (cell, isTouch, isRepeat) => this.#press(cell, isTouch, isRepeat),
      release: (cell) => this.#isCarried && this.#drop(cell),
      point: (cell) => this.#point(cell),
    });
    onFingerDrag(this.#board, {
      start: (cell) => this.#grab(cell),
      move: (cell) => this.#point(cell),
      end: (cell) => {
        this.#pointed = null;
        this.#drop(cell);
      },
    });
    this.#board.grid.oncontextmenu = (event) => {
      event.preventDefault();
      this.#turn();
    };
    // A mouse presses before its clicks are counted. So the second of a double click has lifted what the first dropped.
    this.#board.grid.onmousedown = ({ detail }) => void (detail > 1 && this.#hand?.lifted && this.#cancelLift());
    const button = (kind) =>
      h("button", { click: () => this.#pick(kind), pointerdown: (event) => this.#carry(kind, event) });
    this.#tray = new Map([...this.#kinds.values()].map((kind) => [kind, button(kind)]));
    fill(this.parts.canvas, this.#board.element);
    fill(
      this.parts.tray,
      h("div.fleet.tray", { role: "group", "aria-label": "Ships to place" }, [...this.#tray.values()], this.#turner),
      this.#remaining,
    );
    this.#pick(this.#next());
  }

  clear() {
    [this.#others, this.#hand] = [[]];
    this.#change([]);
  }

  /** Places the rest of the fleet at random. If the ships so far break a rule, that is shown instead. */
  fill() {
    this.#sample(this.#ships);
  }

  /** Places the whole fleet at random. */
  shuffle() {
    this.#sample([]);
  }

  asBoard() {
    return { ships: recalled(this.#rules.outline, this.#stored).ships };
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (isTurnKey(event)) this.#turn();
    else if (event.key === "Escape") this.#hand?.lifted ? this.#cancelLift() : this.#remove();
    else if (["Delete", "Backspace"].includes(event.key)) this.#remove(this.#hand?.lifted ?? this.#shipPointedAt());
  }

  get #stored() {
    return this.draft.read().placed ?? [];
  }

  #sample(ships) {
    this.voice.checking?.();
    this.live.run(async (ask) => {
      const { source, player } = this.#rules;
      const isBlocked =
        ships.length > 0 && (await ask("check", { source, player, board: { ships }, partial: true })).valid === false;
      if (isBlocked) return this.#check("The rest cannot be placed until you move or remove a ship.");
      const [layout] = await sample(ask, { source, player, given: { ships } });
      this.#hand?.letGo();
      return this.#change(layout.ships, null, layout.uniform === false && fairnessOf(layout));
    });
  }

  #shipOn(name) {
    return this.#ships.findLast(({ cells }) => cells.includes(name));
  }

  /** The ship under the mouse, or else the one that has the focus. */
  #shipPointedAt() {
    const [r, c] = this.#pointed ?? [];
    return this.#shipOn(this.#board.shape.cells[r]?.[c] ?? document.activeElement.dataset.cell);
  }

  /** Empties the hand. A ship that was lifted leaves the fleet, and so does the one that is given. */
  #remove(ship) {
    this.#hand = null;
    this.#change(
      this.#ships.filter((other) => other !== ship),
      null,
    );
  }

  #cancelLift() {
    this.#isCarried = false;
    this.#change([...this.#ships, this.#hand.letGo()]);
  }

  /** Until the mouse is let go, anywhere. */
  #startCarrying() {
    this.#isCarried = true;
    addEventListener("pointerup", () => (this.#isCarried = false), { once: true });
  }

  #putBack() {
    if (this.#hand?.lifted) this.#ships = [...this.#ships, this.#hand.letGo()];
  }

  #placed(kind) {
    return this.#ships.filter((ship) => ship.kind === kind.kind).length;
  }

  /** The kind to go on with: the same one, or else the first that the fleet still needs. */
  #next() {
    const kinds = [...this.#kinds.values()];
    return [...kinds.filter((kind) => kind === this.#hand?.kind), ...kinds].find(
      (kind) => this.#placed(kind) < kind.min,
    );
  }

  #carry(kind, { pointerType, button }) {
    if (pointerType !== "mouse" || button !== 0 || this.#placed(kind) >= kind.max) return;
    this.#startCarrying();
    this.#pick(kind);
  }

  #pick(kind, remark) {
    if (kind !== this.#hand?.kind) {
      this.#putBack();
      this.#hand = kind && new Hand(this.#board.topology, kind);
    }
    this.#check(remark);
  }

  #turn() {
    this.#hand?.turn();
    this.#paintTray();
    this.#paint();
  }

  #point(cell) {
    this.#pointed = cell;
    this.#paint();
  }

  /** Takes up the ship under a dragging finger, unless a tap has lifted it already. Returns whether there is one. */
  #grab([r, c]) {
    if (this.#shipOn(this.#board.shape.cells[r][c])) this.#press([r, c], true);
    return Boolean(this.#hand?.lifted);
  }

  #press(cell, isTouch, isRepeat) {
    const ship = this.#shipOn(this.#board.shape.cells[cell[0]][cell[1]]);
    if (ship && isRepeat) return;
    // A finger does not hover, so a ship in hand shows only where it was picked up.
    this.#pointed = isTouch && !ship ? null : cell;
    if (!ship) return this.#drop(cell);
    this.#putBack();
    this.#hand = new Hand(this.#board.topology, this.#kinds.get(ship.kind));
    this.#hand.lift(ship, cell, (laid) => keyOf(laid) === keyOf(ship));
    if (!isTouch) this.#startCarrying();
    // The draft keeps the ship where it was, until it is dropped or removed.
    this.#ships = this.#ships.filter((other) => other !== ship);
    this.#check();
  }

  #drop(cell) {
    const ship = this.#hand?.at(cell);
    if (!ship) return;
    this.#hand.letGo();
    this.#change([...this.#ships, ship]);
  }

  /** `kind` is the one to have in hand afterwards, if not the next. */
  #change(ships, kind, remark) {
    this.#ships = ships;
    const placed = [...asStored(this.#rules.outline, ships), ...this.#others];
    if (JSON.stringify(placed) !== JSON.stringify(this.#stored)) this.draft.change({ placed });
    this.#pick(kind === undefined ? this.#next() : kind, remark);
  }

  #check(remark) {
    const [{ source, player }, board, kind] = [this.#rules, { ships: this.#ships }, this.#hand?.kind];
    [this.#faults, this.#spots] = [new Set(), null];
    this.voice.checking?.();
    this.#paintTray();
    this.#paint();
    this.live.run(async (ask) => {
      const asked = { source, player, board };
      const mayBeWhole = this.#ships.length > 0 && !this.#next();
      const isWhole = mayBeWhole && (await ask("check", asked)).valid;
      const report = isWhole ? { valid: true, violations: [] } : await ask("check", { ...asked, partial: true });
      const spots = kind && report.valid ? await ask("spots", { source, player, kind: kind.kind, given: board }) : [];
      [this.#faults, this.#spots] = [
        cellsOf(report.violations),
        report.valid === null ? null : new Set(spots.map(keyOf)),
      ];
      fill(
        this.live.elements[0],
        this.voice.verdict(report, { isWhole, isEmpty: !this.#ships.length, isHandEmpty: !kind, remark }),
      );
      this.#paintTray();
      this.#paint();
    });
  }

  #paintTray() {
    const [shape, hand] = [this.#board.shape, this.#hand];
    for (const [kind, button] of this.#tray) {
      const wanted = kind.min === kind.max ? kind.max : `${kind.min}–${kind.max}`;
      fill(
        button,
        kindLabel(shape, kind, [`${nameOf(kind)} `, h("span.quiet", {}, `${this.#placed(kind)}/${wanted}`)]),
      );
      Object.assign(button, { ariaPressed: kind === hand?.kind, disabled: this.#placed(kind) >= kind.max });
    }
    fill(this.#turner, "↻ Turn", hand && silhouette(shape, hand.rows));
    this.#turner.disabled = !(hand?.kind.orientations.length > 1);
    this.parts.remove.disabled = !hand?.lifted;
    this.#dots = new Set();
    if (hand && this.#spots)
      this.#board.each((_, r, c) => this.#isSpot(hand.at([r, c], true)) && this.#dots.add(`${r},${c}`));
    fill(
      this.#remaining,
      hand && this.#spots && !this.#faults.size && this.voice.spots(this.#spots.size, nameOf(hand.kind)),
    );
  }

  #isSpot(ship) {
    return Boolean(ship) && this.#spots?.has(keyOf(ship));
  }

  #paint() {
    const { outline } = this.#rules;
    const placed = hulls(outline, { ships: this.#ships });
    const ship = this.#pointed && !placed(...this.#pointed) && this.#hand?.at(this.#pointed);
    const held = hulls(outline, { ships: ship ? [ship] : [] });
    const fits = this.#isSpot(ship);
    const look = {
      classes: ["held", fits && "fits", fits === false && "misfit"],
      meaning: fits === false ? "ship in hand, no room" : "ship in hand",
    };
    const dot = { classes: ["spot"], text: "•", meaning: "a spot" };
    this.#board.show(
      (r, c) => (held(r, c) ? { ...held(r, c), ...look } : (placed(r, c) ?? (this.#dots.has(`${r},${c}`) ? dot : {}))),
      this.#faults,
    );
  }
}
