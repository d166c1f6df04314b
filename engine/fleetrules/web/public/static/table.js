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

/** One player's side of a game, from when it is first shown until the table is cleared. */
class Sitting {
  #outline;
  #side;
  #aiming;
  #players;
  #tools;
  #prompt;
  #seas;
  #front = new Front();
  #report = new Report();
  #legend;
  #hint = h("button", { id: "hint", click: () => this.#advise() }, "Hint");
  #zoomButton = h("button", { id: "zoom" }, "Zoom");
  // For each sea, the looks of its cells before any aiming.
  #looks;

  constructor(outline, match, side, actions) {
    const { board } = (this.#outline = outline);
    const aiming = (this.#aiming = new Aiming(outline, match, () => this.#paint()));
    this.player = side.player;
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
          point: (cell) => this.#point(cell && { sea, cell }),
          focus: () => this.#pick(sea),
          lookAt: () => this.#lookAt(sea),
        }),
    );
    this.#legend = h(`div.legend.${board.cell_shape}`, { id: "legend" });
    this.element = this.#laidOut(side, actions);
    this.#zoom(isLarge(board) && matchMedia("(pointer: coarse)").matches);
    this.#zoomButton.onclick = () => {
      this.#zoom(this.#zoomButton.ariaPressed !== "true");
      this.#reveal(aiming.chosen);
    };
  }

  #laidOut({ player, names }, actions) {
    const [{ board }, report] = [this.#outline, this.#report];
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
      h("div.foot", {}, this.#prompt.element, actions),
      report.news,
      h("div.key", {}, this.#legend),
      h("aside", {}, report.state, h("h2", {}, "The game so far"), report.log),
      report.announcement,
    );
    element.classList.toggle("large", isLarge(board));
    element.classList.toggle("with-tools", !this.#tools.isEmpty);
    return element;
  }

  #zoom(isZoomed) {
    this.#zoomButton.ariaPressed = isZoomed;
    this.element.classList.toggle("zoomed", isZoomed);
  }

  close() {
    this.#aiming.close();
  }

  show(side) {
    const [before, { view }] = [this.#side, (this.#side = side)];
    const isLater = before && view.log.length >= before.view.log.length;
    const fresh = isLater ? view.log.slice(before.view.log.length) : null;
    this.#aiming.update(side);
    if (side.moves !== before?.moves) this.#front.follow(side, fresh ?? []);
    if (side.step !== before?.step) this.#report.show(side, fresh);
    this.#takeLooks();
    this.#paint();
    this.element.classList.toggle("over", side.state === "over");
    this.element.classList.toggle("looking-on", side.state === "over" || view.out.includes(this.player));
    this.#seas.forEach((sea, player) => sea.splash(cellsIn(fresh ?? [], player)));
    // The player's own shot is in sight already, unless the game has only now been opened.
    const unseen = fresh?.filter(({ player }) => player !== this.player) ?? latestEntries(view);
    for (const { sea, cells } of onSeas(unseen)) this.#reveal({ sea, cell: cells[0] });
  }

  #takeLooks() {
    const [side, { board }] = [this.#side, this.#outline];
    const [looks, latest] = [new Looks(this.#outline, side), latestEntries(side.view)];
    const held = side.view.pending.flatMap((move) => landings(move, this.#aiming, side));
    this.#looks = this.#seas.map((_, sea) => {
      const pending = held.filter((each) => each.sea === sea && each.tool.isFired).map(({ cell }) => cell);
      const [lookAt, recent] = [looks.of(sea, new Set(pending)), cellsIn(latest, sea)];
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
    this.#report.status.ariaBusy = aiming.queue.length > 0;
    this.#paintSights();
  }

  /** Shows all that depends on where the mouse or the focus is. */
  #paintSights() {
    const [side, aiming] = [this.#side, this.#aiming];
    this.#seas.forEach((each, sea) => each.paint(withSights((r, c) => this.#looks[sea][r][c], sea, aiming, side)));
    const place = aiming.chosen ?? aiming.pointed;
    this.#prompt.show(side, this.#front.sea, place && this.#seas[place.sea].tell(place.cell));
  }

  #point(place) {
    this.#aiming.pointed = place;
    this.#paintSights();
  }

  #pick(sea) {
    if (sea === this.#front.sea) return;
    this.#front.pick(sea);
    this.#aiming.drop();
  }

  #lookAt(sea) {
    this.#pick(sea);
    this.#seas[sea].element.scrollIntoView({ block: "nearest" });
  }

  #take(tool) {
    if (tool.isFired) this.#front.toTarget();
    else if (tool.hasAim) this.#front.pick(this.player);
    this.#aiming.take(tool);
  }

  async #advise() {
    const hint = await this.#aiming.advise();
    if (!hint) return;
    this.#front.pick(hint.sea);
    this.#paint();
    this.#reveal(hint);
  }

  #reveal(place) {
    if (place?.cell) this.#seas[place.sea].reveal(place.cell);
  }
}

/**
 * `outline` is that of the match's rules. `match` has `fire(move)`, `preview(move)`, `hint()` and `rulebook()`,
 * each of which rejects with a `Refusal`. `fire` has the new side shown before it resolves.
 */
export class Table {
  /** Room under the boards for the page's own buttons. */
  actions = h("div.actions");
  #sitting;
  #begin;
  #element;

  constructor(element, outline, match) {
    this.#element = element;
    this.#begin = (side) => new Sitting(outline, match, side, this.actions);
  }

  /** Shows a player's whole side of a game that has begun. */
  show(side) {
    if (side.player !== this.#sitting?.player) {
      this.clear();
      this.#sitting = this.#begin(side);
      fill(this.#element, this.#sitting.element);
    }
    this.#sitting.show(side);
  }

  /** Leaves nothing of the game in the document, and drops the moves that have not been sent. */
  clear() {
    this.#sitting?.close();
    this.#sitting = undefined;
    fill(this.#element);
  }
}
