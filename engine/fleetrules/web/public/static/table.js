// The screen on which a game is played. It puts together the seas, the means of aiming and the report.

import { Aiming } from "./aiming.js";
import { fill, h } from "./dom.js";
import { Front } from "./front.js";
import { cellsIn, latestEntries, onSeas } from "./latest.js";
import { legend } from "./legend.js";
import { Looks } from "./looks.js";
import { Players, relation, seaTitle } from "./players.js";
import { Prompt } from "./prompt.js";
import { Report } from "./report.js";
import { Sea, isLarge } from "./seas.js";
import { landings, withSights } from "./sights.js";
import { Tools } from "./tools.js";

/** @import { Aim } from "./aiming.js" */
/** @import { CellLook } from "./looks.js" */
/** @import { Match, PlayedSide } from "./match.js" */
/** @import { Tool } from "./moves.js" */

/** One player's side of a game that has begun, from when it is first shown until the table is cleared. */
export class Table {
  /** Room under the boards for the page's own buttons. */
  actions = h("div.actions");
  #outline;
  #side;
  #hasShown = false;
  #aiming;
  #players;
  #tools;
  #prompt;
  /** @type {Sea[]} */
  #seas;
  #front;
  #report;
  #legend;
  #hint = h("button", { id: "hint", click: () => this.#advise() }, "Hint");
  #zoomButton = h("button", { id: "zoom" }, "Zoom");
  /** @type {CellLook[][][]} For each sea, the looks of its cells before any aiming. */
  #looks = [];

  /**
   * @param {Match} match
   * @param {PlayedSide} side
   */
  constructor(match, side) {
    const { board, shots } = match.outline;
    const aiming = new Aiming(match, side, () => this.#paint());
    this.#outline = match.outline;
    this.#side = side;
    this.#aiming = aiming;
    this.#front = new Front(side);
    this.#report = new Report(shots);
    this.#players = new Players(side.names.length, (sea) => this.#lookAt(sea));
    this.#tools = new Tools(aiming, match, side.view.uses_left, (tool) => this.#take(tool));
    this.#prompt = new Prompt(
      aiming,
      (tool) => this.#tools.explain(tool),
      () => this.#seas[this.#front.sea].focus(),
    );
    this.#seas = side.names.map(
      (_, sea) =>
        new Sea(board, sea, {
          press: (cell, isTouch, isRepeat) => aiming.press({ sea, cell }, isTouch, isRepeat),
          point: (cell) => this.#point(cell ? { sea, cell } : undefined),
          focus: () => this.#pick(sea),
          lookAt: () => this.#lookAt(sea),
        }),
    );
    this.#legend = h(`div.legend.${board.cell_shape}`, { id: "legend" });
    this.element = this.#laidOut(side);
    this.#zoom(isLarge(board) && matchMedia("(pointer: coarse)").matches);
    this.#zoomButton.onclick = () => {
      this.#zoom(this.#zoomButton.ariaPressed !== "true");
      this.#reveal(aiming.chosen);
    };
  }

  /** @param {PlayedSide} side */
  #laidOut({ player, names }) {
    const { board } = this.#outline;
    const report = this.#report;
    // The others in the order of their turns, and one's own last.
    const seas = [...this.#seas.slice(player + 1), ...this.#seas.slice(0, player + 1)].map(({ element }) => element);
    this.#seas[player].element.classList.add("own");
    const element = h(
      `div.table.for-${names.length}`,
      {
        "--columns": board.width,
        "--rows": board.height,
        keydown: ({ key }) => key === "Escape" && this.#aiming.drop(),
      },
      this.#players.element,
      h("div.headline", {}, report.status, isLarge(board) && this.#zoomButton, this.#hint),
      this.#tools.elements,
      h("div.seas", {}, seas),
      h("div.foot", {}, this.#prompt.element, this.actions),
      report.news,
      h("div.key", {}, this.#legend),
      h("aside", {}, report.state, h("h2", {}, "The game so far"), report.log),
      report.announcement,
    );
    element.classList.toggle("large", isLarge(board));
    element.classList.toggle("with-tools", !this.#tools.isEmpty);
    return element;
  }

  /** @param {boolean} isZoomed */
  #zoom(isZoomed) {
    this.#zoomButton.ariaPressed = String(isZoomed);
    this.element.classList.toggle("zoomed", isZoomed);
  }

  /** Leaves nothing of the game in the document, and drops the moves that have not been sent. */
  clear() {
    this.#aiming.close();
    this.element.remove();
  }

  /** @param {PlayedSide} side */
  show(side) {
    const { view } = side;
    const before = this.#hasShown ? this.#side : undefined;
    this.#side = side;
    this.#hasShown = true;
    const isLater = before && view.log.length >= before.view.log.length;
    const fresh = isLater ? view.log.slice(before.view.log.length) : null;
    this.#aiming.update(side);
    if (side.moves !== before?.moves) this.#front.follow(side, fresh ?? []);
    if (side.step !== before?.step) this.#report.show(side, fresh);
    this.#takeLooks();
    this.#paint();
    this.element.classList.toggle("over", side.state === "over");
    this.element.classList.toggle("looking-on", side.state === "over" || view.out.includes(side.player));
    this.#seas.forEach((sea, player) => sea.splash(cellsIn(fresh ?? [], player)));
    // The player's own shot is in sight already, unless the game has only now been opened.
    const unseen = fresh?.filter(({ player }) => player !== side.player) ?? latestEntries(view);
    for (const { sea, cells } of onSeas(unseen)) this.#reveal({ sea, cell: cells[0] });
  }

  #takeLooks() {
    const side = this.#side;
    const { board } = this.#outline;
    const looks = new Looks(this.#outline, side);
    const latest = latestEntries(side.view);
    const held = side.view.pending.flatMap((move) => landings(move, this.#aiming, side));
    this.#looks = this.#seas.map((_, sea) => {
      const pending = held.filter((each) => each.sea === sea && each.tool.isFired).map(({ cell }) => cell);
      const lookAt = looks.of(sea, new Set(pending));
      const recent = cellsIn(latest, sea);
      /** @type {(look: CellLook, name: string) => CellLook} */
      const marked = (look, name) => (recent.has(name) ? { ...look, classes: [...look.classes, "latest"] } : look);
      return board.cells.map((row, r) => row.map((name, c) => marked(lookAt(r, c, name), name)));
    });
    fill(this.#legend, legend(this.#looks.flat(2)));
  }

  /** Shows all that depends on the aiming, or on which sea is in front. */
  #paint() {
    const [side, aiming] = [this.#side, this.#aiming];
    this.#seas.forEach((each, sea) =>
      each.show({
        title: seaTitle(side, sea),
        note: relation(side, sea, this.#outline.shots.target),
        isFront: sea === this.#front.sea,
        isAimedAt: aiming.seas.includes(sea),
      }),
    );
    this.#players.show(side, this.#front.sea);
    this.#tools.show(side);
    this.#hint.disabled = !aiming.isOurTurn;
    this.#report.status.ariaBusy = String(aiming.queue.length > 0);
    this.#paintSights();
  }

  /** Shows all that depends on where the mouse or the focus is. */
  #paintSights() {
    const [side, aiming] = [this.#side, this.#aiming];
    this.#seas.forEach((each, sea) => each.paint(withSights(this.#looks[sea], sea, aiming, side)));
    const aim = aiming.chosen ?? aiming.pointed;
    this.#prompt.show(side, this.#front.sea, aim && this.#seas[aim.sea].tell(aim.cell));
  }

  /** @param {Aim | undefined} aim */
  #point(aim) {
    this.#aiming.pointed = aim;
    this.#paintSights();
  }

  /** @param {number} sea */
  #pick(sea) {
    if (sea === this.#front.sea) return;
    this.#front.pick(sea);
    this.#aiming.drop();
  }

  /** @param {number} sea */
  #lookAt(sea) {
    this.#pick(sea);
    this.#seas[sea].element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Tool} tool */
  #take(tool) {
    if (tool.isFired) this.#front.toTarget();
    else if (tool.hasAim) this.#front.pick(this.#side.player);
    this.#aiming.take(tool);
  }

  async #advise() {
    const hint = await this.#aiming.advise();
    if (!hint) return;
    this.#front.pick(hint.sea);
    this.#paint();
    this.#reveal(hint);
  }

  /** @param {{sea: number | null, cell?: string} | undefined} aim */
  #reveal(aim) {
    if (aim?.cell && aim.sea !== null) this.#seas[aim.sea].reveal(aim.cell);
  }
}
