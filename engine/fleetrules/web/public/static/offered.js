// The rulesets that are on offer, as menus show them.

import { fill, h, options } from "./dom.js";
import { entriesOf } from "./statements.js";

/** @import { Entry, Offered } from "../fleetrules.js" */

/** @param {Entry[]} catalogue */
export const grouped = (catalogue) => [
  { heading: "Games", entries: catalogue.filter((entry) => !entry.house_rule) },
  { heading: "House rules", entries: catalogue.filter((entry) => entry.house_rule) },
];

/** @type {(menu: HTMLSelectElement, catalogue: Entry[]) => void} */
export function fillMenu(menu, catalogue) {
  const groups = grouped(catalogue).map(({ heading, entries }) =>
    h("optgroup", { label: heading }, options(entries.map(({ name }) => name))),
  );
  fill(menu, groups);
}

/**
 * The first entry of the text's `extends`, if that is on offer.
 * @type {(source: string, catalogue: Entry[]) => string | undefined}
 */
export function parentOf(source, catalogue) {
  const [first] = entriesOf(source);
  return catalogue.find(({ name }) => name === first?.name)?.name;
}

/**
 * What to call a ruleset beside the editor's, whose parent the config file never changes.
 * @type {(name: string, outline: Offered) => string}
 */
export const labelOf = (name, outline) => (outline.has_settings ? `${name} with the config’s settings` : name);
