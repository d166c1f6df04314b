// The few lines that tell a player what is special about a game.

import { fill, h } from "./dom.js";
import { explained } from "./live.js";
import { gameTitle } from "./people.js";
import { attempt, openRulebook } from "./screen.js";

// More would push the rest of a phone's screen far down. The whole rulebook is a tap away.
const MOST_LINES = 6;

const itemsOf = ({ sections }) => sections.flatMap(({ items }) => items);

function line({ heading, text, points }) {
  const below = points.length > 0 && h("ul", {}, ...points.map((point) => h("li", {}, point)));
  return h("li", {}, heading && [h("strong", {}, heading), " "], text, below);
}

/** What differs from the usual game, or the rules in short if they extend none. Both are rulebooks. */
export function briefing(whole, changes) {
  const items = changes.base ? itemsOf(changes) : itemsOf(whole).filter(({ is_usual }) => !is_usual);
  const heading = changes.base ? `What differs from ${gameTitle(changes.base)}` : "The rules in short";
  const rest = items.length - MOST_LINES;
  const open = { id: "whole-rules", "aria-haspopup": "dialog", click: () => openRulebook(() => whole) };
  return [
    h("h2", {}, heading),
    whole.description && h("p.lead", {}, whole.description),
    items.length ? h("ul.lines", {}, items.slice(0, MOST_LINES).map(line)) : h("p", {}, "Nothing: it plays the same."),
    h("button", open, rest > 0 ? `Read all the rules (${rest} more)` : "Read all the rules"),
  ];
}

/** A card with the briefing of a match, which fills once the server has answered. */
export function briefingCard(match) {
  const card = h("section.card", { id: "briefing", "aria-label": "Rules" }, h("p.quiet", {}, "Fetching the rules…"));
  attempt(
    async () => fill(card, briefing(...(await Promise.all([match.rulebook(), match.rulebook(true)])))),
    (refusal) => fill(card, explained(refusal)),
  );
  return card;
}
