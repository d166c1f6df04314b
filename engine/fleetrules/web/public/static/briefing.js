// The few lines that tell a player what is special about a game.

import { fill, h } from "./dom.js";
import { explained } from "./live.js";
import { gameTitle } from "./people.js";
import { rulebook } from "./rulebook.js";
import { attempt, openRulebook } from "./screen.js";

/** @import { Book, RulebookSection } from "../fleetrules.js" */
/** @import { Match } from "./match.js" */

/**
 * What differs from the usual game, or the rules in short if they extend none.
 * @param {Book} whole
 * @param {Book} changes
 */
export function briefing(whole, changes) {
  /** @param {RulebookSection} section */
  const unusual = ({ title, items }) => ({ title, items: items.filter(({ is_usual }) => !is_usual) });
  const sections = changes.base ? changes.sections : whole.sections.map(unusual).filter(({ items }) => items.length);
  const title = changes.base ? `What differs from ${gameTitle(changes.base)}` : "The rules in short";
  const opening = changes.base ? { note: sections.length ? "" : changes.note } : { description: whole.description };
  const open = { id: "whole-rules", "aria-haspopup": "dialog", click: () => openRulebook(() => whole) };
  return [rulebook({ title, ...opening, sections }), h("button", open, "Read all the rules")];
}

/**
 * A card with the briefing of a match, which fills once the engine has answered.
 * @param {Match} match
 */
export function briefingCard(match) {
  const card = h(
    "section.card",
    { id: "briefing", "aria-label": "These rules" },
    h("p.quiet", {}, "Fetching the rules…"),
  );
  attempt(
    async () => fill(card, briefing(...(await Promise.all([match.rulebook(), match.rulebook(true)])))),
    (refusal) => fill(card, explained(refusal)),
  );
  return card;
}
