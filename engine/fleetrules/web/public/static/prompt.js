// The line beside the boards that says what to do next and tells of a cell, with the button that confirms a move.

import { fill, h, isRepeat, prose, sentence } from "./dom.js";
import { SHOT } from "./moves.js";
import { listed } from "./people.js";

/** @import { ShotRules } from "../fleetrules.js" */
/** @import { Aiming } from "./aiming.js" */
/** @import { PlayedSide } from "./match.js" */
/** @import { Tool } from "./moves.js" */

/**
 * Words as a whole sentence, with a capital and a full stop.
 * @param {string} words
 */
const whole = (words) => sentence(words).replace(/(?<![.!?”])$/, ".");

/**
 * Where a shot or a weapon goes, in a game of more than two.
 * @type {(side: PlayedSide, target: ShotRules["target"]) => string}
 */
function destination({ view, names }, target) {
  const rivals = view.targets.map((player) => names[player]);
  if (names.length === 2) return "";
  if (rivals.length === 1)
    return target === "next" ? ` You fire at the next rival, ${rivals[0]}.` : ` You fire at ${rivals[0]}.`;
  return target === "all" ? ` It strikes ${listed(rivals)} alike.` : " You may fire at any rival.";
}

/**
 * The tone and the words of what the player should know or do now.
 * @type {(aiming: Aiming, side: PlayedSide, front: number) => [tone: string, words: string]}
 */
function advice(aiming, side, front) {
  const { target } = aiming.outline.shots;
  const { tool, chosen, handle, hint, refusal } = aiming;
  if (refusal) return ["bad", whole(refusal)];
  if (!aiming.isOurTurn) return ["", chosen && side.state !== "over" ? "It is not your turn." : tool.text];
  if (!aiming.movesWith(tool).length) {
    const why = tool === SHOT ? "no cell can be shot now; choose another move" : aiming.whyNotAtHand();
    return ["open", why ? whole(why) : ""];
  }
  const move = chosen && aiming.moveAt(chosen);
  if (aiming.ready) {
    const warning = chosen && aiming.warningAt(chosen);
    if (warning) return ["open", `${warning} Press it again to fire all the same.`];
    const everywhere = tool.isFired && target === "all" ? destination(side, target) : "";
    return ["", chosen ? `Press it again to confirm.${everywhere}` : tool.text || `${tool.title} needs no aim.`];
  }
  if (move) {
    const { refusal: why } = aiming.preview(move);
    return ["open", why ? whole(why) : ""];
  }
  if (hint?.tool === tool)
    return ["", `Hint: ${hint.text}${tool.isFired ? " The figures are estimated chances, in percent." : ""}`];
  if (tool.type === "move")
    return ["", handle ? `Choose where the ship on ${handle} goes.` : "Choose one of your ships."];
  if (!tool.isFired) return ["", "Choose a cell of your own sea."];
  const isAway = !aiming.seas.includes(chosen?.sea ?? front);
  const aimed = tool === SHOT ? "Choose a cell." : "Choose where to aim.";
  const what = isAway ? "Choose a cell in a sea that you can fire at." : aimed;
  return ["", `${tool.text ? `${whole(tool.text)} ` : ""}${what}${destination(side, target)}`];
}

/**
 * The words of the button that confirms a move.
 * @param {Aiming} aiming
 */
function confirming({ tool, chosen }) {
  if (!tool.hasAim || !chosen) return "Use it";
  if (tool.type === "move") return `Move to ${chosen.cell}`;
  if (tool.isScan) return `Scan ${chosen.cell}`;
  return `${tool.isFired ? "Fire at" : "Use on"} ${chosen.cell}`;
}

export class Prompt {
  #aiming;
  #cell = h("span", { id: "cell-told" });
  #advice = h("span", { id: "advice", role: "status" });
  #said = "";
  #rule;
  #confirm;

  /**
   * @param {Aiming} aiming
   * @param {(tool: Tool) => void} explain It opens a tool's rule.
   * @param {() => void} confirmed It is called once the button has sent a move.
   */
  constructor(aiming, explain, confirmed) {
    this.#aiming = aiming;
    this.#rule = h(
      "button.where",
      { id: "tool-rule", "aria-haspopup": "dialog", click: () => explain(aiming.tool) },
      "How it works",
    );
    /** @param {MouseEvent} event */
    const confirm = (event) => {
      if (isRepeat(event) || !aiming.ready) return;
      aiming.send(aiming.ready);
      confirmed();
    };
    this.#confirm = h("button.primary", { id: "confirm", click: confirm });
    this.element = h(
      "div.prompt",
      { id: "prompt" },
      h("p", {}, this.#cell, " ", this.#advice, " ", this.#rule),
      this.#confirm,
    );
  }

  /**
   * `cell` is all that is known of the one that is chosen or pointed at, in words.
   * @type {(side: PlayedSide, front: number, cell?: string) => void}
   */
  show(side, front, cell) {
    const aiming = this.#aiming;
    const [tone, words] = advice(aiming, side, front);
    fill(this.#cell, cell && whole(cell));
    // A screen reader would read it again if it were filled again.
    if (words !== this.#said) fill(this.#advice, prose(words));
    this.#said = words;
    this.element.className = `prompt ${tone}`;
    this.#rule.hidden = aiming.tool === SHOT;
    this.#confirm.hidden = !aiming.ready;
    if (aiming.ready) fill(this.#confirm, confirming(aiming));
  }
}
