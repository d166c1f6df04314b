// Placing ships one at a time. The server says which spots remain, and what is wrong with a drop.

import { Board, hulls, kindsOf } from "./board.js";
import { byId, fill, h, note, plural } from "./dom.js";
import { Hand } from "./hand.js";
import { fairnessOf, sample } from "./layouts.js";
import { cellsOf, kindLabel, silhouette, validNote, verdict } from "./lists.js";
import { listen } from "./pointing.js";
import { browser } from "./store.js";
import { Topology } from "./topology.js";

const keyOf = ({ cells, vital = [] }) => JSON.stringify([cells.toSorted(), vital.toSorted()]);

/** The stored `ships` that these rules have and that lie on their board, and the `others`, as stored. */
function recalled(outline, stored) {
  const [{ exists }, kinds] = [new Topology(outline.board), kindsOf(outline)];
  const names = (cells) => cells.map(([r, c]) => outline.board.cells[r][c]);
  const fits = ({ kind, cells }) => kinds.has(kind) && cells.every(([r, c]) => exists[r]?.[c]);
  const ships = stored
    .filter(fits)
    .map(({ kind, cells, vital }) => ({ kind, cells: names(cells), vital: names(vital) }));
  return { ships, others: stored.filter((ship) => !fits(ship)) };
}

/** Whether the stored ships could all be of this fleet, going by their kinds, sizes and numbers. */
function belongTo(outline, stored) {
  const [{ ships, others }, kinds] = [recalled(outline, stored), kindsOf(outline)];
  const sizeOf = (rows) => rows.join("").replaceAll(".", "").length;
  const belongs = ({ kind, cells }) =>
    kinds.get(kind).shapes.some((rows) => sizeOf(rows) === cells.length) &&
    ships.filter((ship) => ship.kind === kind).length <= kinds.get(kind).max;
  return !others.length && ships.every(belongs);
}

export class Placing {
  fillWords = "Finish for me";
  advice =
    "Pick a ship, and click or tap a cell to drop it. A ship on the board can be picked up again. Keys: the arrows and Space, R to turn, Esc to put it back, Delete to remove it.";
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

  constructor(editor, draft, live, play) {
    Object.assign(this, { editor, draft, live, play });
    byId("remove").onclick = () => this.#remove();
    addEventListener("pointerup", () => (this.#isCarried = false));
  }

  show(rules) {
    const { outline } = (this.#rules = rules);
    this.#claimOldFleet(outline);
    ({ ships: this.#ships, others: this.#others } = recalled(outline, this.#stored));
    [this.#kinds, this.#hand, this.#pointed] = [kindsOf(outline)];
    this.#board = listen(new Board(outline.board, "Your fleet"), {
      press: (cell, isTouch) => this.#press(cell, isTouch),
      release: (cell) => this.#isCarried && this.#drop(cell),
      point: (cell) => {
        this.#pointed = cell;
        this.#paint();
      },
    });
    this.#board.grid.oncontextmenu = (event) => {
      event.preventDefault();
      this.#turn();
    };
    const button = (kind) =>
      h("button", { click: () => this.#pick(kind), pointerdown: (event) => this.#carry(kind, event) });
    this.#tray = new Map([...this.#kinds.values()].map((kind) => [kind, button(kind)]));
    fill(byId("canvas"), this.#board.element);
    fill(
      byId("wanted"),
      h("div.fleet.tray", { role: "group", "aria-label": "Ships to place" }, [...this.#tray.values()], this.#turner),
      this.#remaining,
    );
    this.#pick(this.#next());
  }

  clear() {
    [this.#others, this.#hand] = [[]];
    this.#change([]);
  }

  fill() {
    this.live.run(async (ask) => {
      const { source, player } = this.#rules;
      const [layout] = await sample(ask, { source, player, given: { ships: this.#ships } });
      this.#hand?.letGo();
      this.#change(layout.ships, null, layout.uniform === false && fairnessOf(layout));
    });
  }

  asBoard(_, { outline }) {
    return { ships: recalled(outline, this.#stored).ships };
  }

  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "r") this.#turn();
    else if (event.key === "Escape" && this.#hand?.lifted) this.#change([...this.#ships, this.#hand.letGo()]);
    else if (["Escape", "Delete", "Backspace"].includes(event.key)) this.#remove();
  }

  get #stored() {
    return this.draft.read().placed ?? [];
  }

  /** The ships that an earlier release kept go to the first draft whose rules they fit. */
  #claimOldFleet(outline) {
    const unclaimed = browser.recall("unclaimed");
    if (!unclaimed || !belongTo(outline, unclaimed)) return;
    if (this.#stored.length || this.draft.change({ placed: unclaimed })) browser.forget("unclaimed");
  }

  /** Empties the hand. A ship that was lifted leaves the fleet. */
  #remove() {
    this.#hand = null;
    this.#change(this.#ships, null);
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
    this.#isCarried = true;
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

  #press(cell, isTouch) {
    const name = this.#board.shape.cells[cell[0]][cell[1]];
    const ship = this.#ships.findLast(({ cells }) => cells.includes(name));
    // A finger does not hover, so a ship in hand shows only where it was picked up.
    this.#pointed = isTouch && !ship ? null : cell;
    if (!ship) return this.#drop(cell);
    this.#putBack();
    this.#hand = new Hand(this.#board.topology, this.#kinds.get(ship.kind));
    this.#hand.lift(ship, cell, (laid) => keyOf(laid) === keyOf(ship));
    this.#isCarried = !isTouch;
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
    const positions = (names = []) => names.map((name) => this.#board.topology.positions.get(name));
    this.#ships = ships;
    const stored = ships.map((ship) => ({
      kind: ship.kind,
      cells: positions(ship.cells),
      vital: positions(ship.vital),
    }));
    const placed = [...stored, ...this.#others];
    if (JSON.stringify(placed) !== JSON.stringify(this.#stored)) this.draft.change({ placed });
    this.#pick(kind === undefined ? this.#next() : kind, remark);
  }

  #check(remark) {
    const [{ source, player }, board, kind] = [this.#rules, { ships: this.#ships }, this.#hand?.kind];
    [this.#faults, this.#spots] = [new Set(), null];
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
      const soFar = note(
        "plain",
        this.#ships.length ? "So far, so good: the rest has room." : "Place this fleet, ship by ship.",
      );
      fill(byId("verdict"), verdict(report, isWhole ? validNote(this.play, remark) : soFar, this.editor));
      this.#paintTray();
      this.#paint();
    });
  }

  #paintTray() {
    const [shape, hand] = [this.#board.shape, this.#hand];
    for (const [kind, button] of this.#tray) {
      const wanted = kind.min === kind.max ? kind.max : `${kind.min}–${kind.max}`;
      fill(button, kindLabel(shape, kind, [`${kind.name} `, h("span.quiet", {}, `${this.#placed(kind)}/${wanted}`)]));
      Object.assign(button, { ariaPressed: kind === hand?.kind, disabled: this.#placed(kind) >= kind.max });
    }
    fill(this.#turner, "↻ Turn", hand && silhouette(shape, hand.rows));
    this.#turner.disabled = !(hand?.kind.orientations.length > 1);
    byId("remove").disabled = !hand?.lifted;
    this.#dots = new Set();
    if (hand && this.#spots)
      this.#board.each((_, r, c) => this.#isSpot(hand.at([r, c], true)) && this.#dots.add(`${r},${c}`));
    const words =
      hand &&
      this.#spots &&
      !this.#faults.size &&
      `${plural(this.#spots.size, "spot")} left for the ${hand.kind.name}.${this.#spots.size ? " Dots mark where it can go, this way round." : ""}`;
    fill(this.#remaining, words);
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
