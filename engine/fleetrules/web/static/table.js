// A game in progress: its two boards, and aiming on them.

import { Board } from "./board.js";
import { legend, ownLooks, targetLooks } from "./charts.js";
import { fill, h } from "./dom.js";
import { heatScale } from "./heat.js";
import { listen } from "./pointing.js";
import { facts, status } from "./status.js";

const PLAIN = "";

const marked = (look, ...classes) => ({ ...look, classes: [...(look.classes ?? []), ...classes] });

const isAt = (move, name) => move === name || move?.endsWith(`@${name}`);

export class Table {
  #match;
  #tool = PLAIN;
  // All of these are for one position of the game, which has this many moves.
  #moves;
  #hint;
  #areas;
  // The cell whose weapon's area is on show, and the one that a finger has tapped once.
  #pointed;
  #tapped;
  // The ship that is chosen for a move.
  #ship;
  #parts = {
    facts: h("ul.facts", { id: "facts" }),
    legend: h("div.legend", { id: "legend" }),
    log: h("ol", { id: "log", reversed: "", "aria-label": "The game so far, latest first" }),
    status: h("div", { id: "game-status", "aria-live": "polite" }),
    hint: h("button", { id: "hint", click: () => this.#advise() }, "Hint"),
  };

  constructor(match) {
    const [{ board, shots }, parts] = [(this.#match = match).outline, this.#parts];
    this.target = listen(new Board(board, "Their waters"), {
      press: (cell, isTouch, isRepeat) => this.#shoot(cell, isTouch, isRepeat),
      point: (cell) => this.#point(cell),
    });
    this.own = new Board(board, "Your fleet");
    if (shots.moves.length) listen(this.own, { press: (cell, _, isRepeat) => isRepeat || this.#sail(cell) });
    const names = [...shots.weapons, ...shots.moves].map(({ name }) => name);
    this.tools = new Map(
      (names.length ? [PLAIN, ...names] : []).map((name) => [name, h("button", { click: () => this.#choose(name) })]),
    );
    parts.legend.classList.add(board.cell_shape);
    const sea = (id, title, { element }, extra) =>
      h("div", {}, h("div.heading", {}, h("h2", {}, title), extra), h("div", { id }, element));
    this.elements = [
      parts.facts,
      names.length > 0 &&
        h("div.tools", { id: "tools", role: "group", "aria-label": "Weapons and moves" }, [...this.tools.values()]),
      h("div.pair", {}, sea("target", "Their waters", this.target, parts.hint), sea("own", "Your fleet", this.own)),
      parts.legend,
      parts.log,
      parts.status,
    ];
  }

  show() {
    const [{ side, outline, seat, queue }, parts] = [this.#match, this.#parts];
    if (side.moves !== this.#moves)
      [this.#moves, this.#hint, this.#areas, this.#tapped, this.#ship] = [side.moves, null, new Map()];
    for (const [name, button] of this.tools) {
      const uses = { ...side.view.weapons, ...side.view.ship_moves }[name];
      fill(button, name || "Plain shot", typeof uses === "number" && h("span.quiet", {}, ` × ${uses}`));
      Object.assign(button, { ariaPressed: name === this.#tool, disabled: name !== PLAIN && !this.#aims(name).length });
    }
    parts.hint.disabled = !side.view.shots_left;
    this.#paintTarget();
    this.#paintOwn();
    fill(parts.facts, facts(outline, side));
    fill(parts.legend, legend(this.own, this.target));
    fill(parts.log, seat.story.lines.map(({ by, text }) => h(`li.${by}`, {}, text)).reverse());
    fill(parts.status, status(this.#match, this.#advice()));
    parts.status.ariaBusy = queue.length > 0;
  }

  get #isSailing() {
    return this.#match.outline.shots.moves.some(({ name }) => name === this.#tool);
  }

  #name([r, c]) {
    return this.target.shape.cells[r][c];
  }

  /** What follows `tool@` in the moves that are allowed. */
  #aims(tool) {
    const { view } = this.#match.side;
    return tool === PLAIN
      ? view.reach
      : view.legal_moves.filter((move) => move.startsWith(`${tool}@`)).map((move) => move.slice(tool.length + 1));
  }

  /** By cell, the moves that take a ship's first cell there. */
  #slides(ship) {
    const starts = ship.cells.map((cell) => `${cell}>`);
    return new Map(
      this.#aims(this.#tool).flatMap((aim) =>
        starts.filter((start) => aim.startsWith(start)).map((start) => [aim.slice(start.length), aim]),
      ),
    );
  }

  #advice() {
    if (!this.#match.side.view.shots_left) return "";
    if (this.#isSailing)
      return this.#ship ? `Choose where its cell ${this.#ship.cells[0]} goes.` : "Choose one of your ships.";
    if (this.#tapped) return `Tap ${this.#tapped} again to fire.`;
    if (this.#hint) return `Try ${this.#hint.move}. The shades are estimated chances, in percent.`;
    return this.#match.side.moves ? "" : "Choose a cell in their waters.";
  }

  #paintTarget() {
    const { side, outline, seat, queue } = this.#match;
    const look = targetLooks(outline, side, seat.story.scanned);
    const aims = side.view.shots_left && !this.#isSailing && new Set(this.#aims(this.#tool));
    const chances = new Map(Object.entries(this.#hint?.chances ?? {}));
    const [heat, area] = [
      heatScale([...chances.values()], false),
      new Set(this.#areas.get(`${this.#tool}@${this.#pointed}`)),
    ];
    const untried = new Set(side.view.untried);
    this.target.paint((r, c, name) => {
      let found = look(r, c, name);
      const isBarred = aims && !aims.has(name) && untried.has(name);
      if (isBarred) found = { ...marked(found, "barred"), meaning: `${found.meaning}, out of reach` };
      else if (chances.has(name) && !found.ship) found = heat(chances.get(name));
      return marked(
        found,
        area.has(name) && "area",
        isAt(this.#hint?.move, name) && "advised",
        queue.some((move) => isAt(move, name)) && "aimed",
      );
    });
  }

  #paintOwn() {
    const { side, outline } = this.#match;
    const [look, slides] = [ownLooks(outline, side), this.#ship ? this.#slides(this.#ship) : new Map()];
    const movable = new Set(
      this.#isSailing && !this.#ship ? side.view.own.ships.filter((ship) => this.#slides(ship).size) : [],
    );
    this.own.paint((r, c, name) => {
      const found = look(r, c, name);
      if (slides.has(name))
        return { ...marked(found, "spot", "area"), text: found.text ?? "•", meaning: "a place to move to" };
      return marked(found, (movable.has(found.ship) || (found.ship && found.ship === this.#ship)) && "advised");
    });
  }

  #choose(tool) {
    [this.#tool, this.#ship, this.#tapped] = [tool];
    this.show();
  }

  async #point(cell) {
    this.#pointed = cell && this.#name(cell);
    if (this.#tool === PLAIN || this.#isSailing) return;
    const [move, areas] = [`${this.#tool}@${this.#pointed}`, this.#areas];
    if (!areas.has(move) && this.#aims(this.#tool).includes(this.#pointed)) {
      areas.set(move, []);
      const { struck, scanned } = await this.#match.preview(move);
      areas.set(move, [...struck, ...scanned]);
    }
    this.#paintTarget();
  }

  #shoot(cell, isTouch, isRepeat) {
    const [name, { side, queue }] = [this.#name(cell), this.#match];
    // A double click is one move. So is a double tap, whose first tap has only shown a weapon's area.
    const isTwice = (isRepeat && this.#tapped !== name) || queue.some((move) => isAt(move, name));
    if (side.state === "over" || isTwice) return;
    if (this.#tool === PLAIN || this.#isSailing) return this.#fire(PLAIN, name);
    if (!isTouch || this.#tapped === name) return this.#fire(this.#tool, name);
    // A finger does not hover, so its first tap shows the area.
    this.#tapped = name;
    this.#point(cell);
    this.show();
  }

  #sail(cell) {
    const [name, { side, outline }] = [this.#name(cell), this.#match];
    if (!this.#isSailing)
      this.#tool = outline.shots.moves.find((move) => this.#aims(move.name).length)?.name ?? this.#tool;
    if (!this.#isSailing) return;
    const aim = this.#ship && this.#slides(this.#ship).get(name);
    if (aim) return this.#fire(this.#tool, aim);
    this.#ship = side.view.own.ships.find((ship) => ship.cells.includes(name) && this.#slides(ship).size);
    this.show();
  }

  /**
   * A tool stays in hand unless its move is made. One that is aimed as the rules allow is put away at
   * once, since the next click may come before the answer, and is taken up again after a refusal.
   */
  async #fire(tool, aim) {
    this.#tapped = undefined;
    const isPutAway = tool === PLAIN || this.#aims(tool).includes(aim);
    if (isPutAway) [this.#tool, this.#ship] = [PLAIN];
    const isMade = await this.#match.fire(tool === PLAIN ? aim : `${tool}@${aim}`);
    if (isPutAway && !isMade && this.#tool === PLAIN) this.#choose(tool);
  }

  async #advise() {
    const moves = this.#moves;
    const hint = await this.#match.hint();
    if (moves !== this.#moves || !hint) return;
    this.#hint = hint;
    this.#choose([...this.tools.keys()].find((name) => name && hint.move?.startsWith(`${name}@`)) ?? PLAIN);
  }
}
