// The row of weapons, ships' moves and abilities, and the rulebook's words on each.

import { Refusal } from "./api.js";
import { fill, h, note, prose, sentence } from "./dom.js";
import { SHOT } from "./moves.js";
import { rulebook } from "./rulebook.js";

/** @import { View } from "../fleetrules.js" */
/** @import { Aiming } from "./aiming.js" */
/** @import { Match, PlayedSide } from "./match.js" */
/** @import { Tool } from "./moves.js" */

export class Tools {
  #aiming;
  #match;
  #buttons;
  #row = h("div.tools", { id: "tools", role: "group", "aria-label": "Weapons and moves" });
  /** @type {Tool | undefined} The one that was last scrolled into sight. */
  #shown;
  #rule = h("div");
  #dialog = h(
    "dialog.card.tool-rule",
    { "aria-label": "From the rules" },
    this.#rule,
    h("form", { method: "dialog" }, h("button", {}, "Close")),
  );

  /**
   * @param {Aiming} aiming
   * @param {Match} match
   * @param {View["uses_left"]} usesLeft It has the tools that are in the game.
   * @param {(tool: Tool) => void} take It is called for the one that is pressed.
   */
  constructor(aiming, match, usesLeft, take) {
    this.#aiming = aiming;
    this.#match = match;
    const tools = aiming.tools.filter((tool) => tool === SHOT || Object.hasOwn(usesLeft, tool.name));
    this.#buttons = new Map(tools.map((tool) => [tool, h("button", { click: () => take(tool) })]));
    this.isEmpty = tools.length === 1;
    fill(this.#row, [...this.#buttons.values()]);
    this.elements = this.isEmpty ? [] : [this.#row, this.#dialog];
  }

  /** @param {PlayedSide} side */
  show({ view, state }) {
    const aiming = this.#aiming;
    for (const [tool, button] of this.#buttons) {
      const uses = view.uses_left[tool.name];
      // One that is not at hand can still be pressed, to hear why.
      const isLacking = uses === 0 || (aiming.isOurTurn && !aiming.movesWith(tool).length);
      const left = typeof uses === "number" ? `${uses} left` : "";
      const remark = uses === 0 ? "used up" : [left, isLacking && "not now"].filter(Boolean).join(", ");
      if (button.textContent !== `${tool.title} ${remark}`) fill(button, tool.title, " ", h("small", {}, remark));
      button.ariaPressed = String(tool === aiming.tool);
      button.classList.toggle("lacking", isLacking);
      button.disabled = state === "over";
    }
    const button = this.#buttons.get(aiming.tool);
    if (!button || aiming.tool === this.#shown) return;
    this.#shown = aiming.tool;
    this.#row.scrollLeft = button.offsetLeft - (this.#row.clientWidth - button.offsetWidth) / 2;
  }

  /**
   * Opens the rulebook's item on a tool.
   * @param {Tool} tool
   */
  async explain({ type, name, title }) {
    try {
      const { sections } = await this.#match.rulebook();
      const items = sections.flatMap((section) => section.items).filter(({ key }) => key === `${type} ${name}`);
      fill(this.#rule, rulebook({ title, sections: [{ title: "From the rules", items }] }));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fill(this.#rule, note("bad", prose(sentence(error.message))));
    }
    if (this.#dialog.isConnected) this.#dialog.showModal();
  }
}
