// The rulesets that the server offers, as menus show them.

import { fill, h, options } from "./dom.js";
import { entriesOf } from "./statements.js";

/** A list's name has `+` between those of its entries. */
export const outlineOf = (ask, name) => ask("ruleset", { name });

/** Pairs of a heading and its entries. */
export const grouped = (catalogue) => [
  ["Games", catalogue.filter((entry) => !entry.house_rule)],
  ["House rules", catalogue.filter((entry) => entry.house_rule)],
];

export function fillMenu(menu, catalogue) {
  const group = ([label, entries]) => h("optgroup", { label }, options(entries.map(({ name }) => name)));
  fill(menu, grouped(catalogue).map(group));
}

/** The first entry of the text's `extends`, if that is on offer. */
export function parentOf(source, catalogue) {
  const [first] = entriesOf(source);
  return catalogue.find(({ name }) => name === first?.name)?.name;
}

/** What to call a ruleset beside the editor's, whose parent the config file never changes. */
export const labelOf = (name, outline) => (outline.has_settings ? `${name} with the config’s settings` : name);
