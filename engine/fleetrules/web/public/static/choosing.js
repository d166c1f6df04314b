// Choosing the rules of a new game from those that are on offer: a game, house rules, and their numbers.

import { SECONDS } from "./api.js";
import { fill, h } from "./dom.js";
import { paramInput, showValue } from "./fields.js";
import { Latest } from "./live.js";
import { gameTitle } from "./people.js";
import { card } from "./screen.js";
import { browser } from "./store.js";

/** @import { Entry, ParamSchema } from "../fleetrules.js" */

const USUAL_GAME = "classic";

/**
 * The names that were last chosen in this browser, or else the config's choice, as far as they are offered.
 * @type {(catalogue: Entry[], configured: string | null) => string[]}
 */
function firstChoice(catalogue, configured) {
  const isOffered = (/** @type {string} */ name) => catalogue.some((entry) => entry.name === name);
  /** @type {string[] | null} */
  const last = browser.recall("rules");
  const choices = [last, configured?.split("+"), [USUAL_GAME]];
  return choices.find((names) => names?.every(isOffered)) ?? [catalogue[0].name];
}

/**
 * The controls that choose the rules, as `elements`, and those for their params, as `settings`. Its `rules` are the
 * fields that name them in a request.
 */
export class RulesChoice {
  #names;
  /** @type {Record<string, boolean | number>} */
  #params = {};
  #changed;
  #judging = new Latest();
  #boxes;
  #summary = h("summary");
  settings = h("div.numbers");

  /**
   * @param {Entry[]} catalogue
   * @param {string | null} configured The config's ruleset. A list has `+` between its names.
   * @param {() => unknown} changed
   */
  constructor(catalogue, configured, changed) {
    this.#changed = changed;
    this.#names = firstChoice(catalogue, configured);
    const games = catalogue.filter(({ name, house_rule }) => !house_rule || name === this.#names[0]);
    const menu = h(
      "select",
      { id: "game" },
      games.map(({ name }) => h("option", { value: name }, gameTitle(name))),
    );
    menu.value = this.#names[0];
    menu.onchange = () => this.#choose([menu.value]);
    this.#boxes = catalogue.filter(({ house_rule }) => house_rule).map((entry) => this.#box(entry));
    const list = h("ul.house-rules", {}, ...this.#boxes.map(({ element }) => element));
    this.elements = [
      h("label.field", {}, h("span", {}, "Game"), menu),
      h("details", { id: "house-rules" }, this.#summary, list),
    ];
    this.#show();
  }

  get rules() {
    return { ruleset: this.#names, params: this.#params };
  }

  /** @param {Entry} entry */
  #box({ name, description }) {
    const box = h("input", { type: "checkbox", value: name });
    box.onchange = () =>
      this.#choose(box.checked ? [...this.#names, name] : this.#names.filter((each) => each !== name));
    const remark = h("span.remark");
    const words = h("span", {}, h("strong", {}, gameTitle(name)), " ", h("span.quiet", {}, description), " ", remark);
    return { name, box, remark, element: h("li", {}, h("label", {}, box, words)) };
  }

  /**
   * Unless a house rule is only added, the params go back to their defaults: the new rules may not have them.
   * @param {string[]} names
   */
  #choose(names) {
    if (names.length <= this.#names.length) this.#params = {};
    this.#names = names;
    browser.keep("rules", names);
    this.#show();
    this.#changed();
  }

  #show() {
    const added = this.#names.slice(1);
    fill(
      this.#summary,
      h("strong", {}, "House rules"),
      " ",
      h("span.quiet", {}, added.map(gameTitle).join(", ") || "None"),
    );
    for (const { name, box } of this.#boxes) box.checked = this.#names.includes(name);
    fill(this.settings);
    // Rules that do not load are explained where the game is started.
    this.#judging.run(async (ask) => {
      const { house_rules, params } = await ask("options", { ruleset: this.#names, timeout: SECONDS });
      for (const { name, box, remark } of this.#boxes) {
        const { chosen, fits } = house_rules.find((rule) => rule.name === name) ?? {};
        const isAdded = added.includes(name);
        box.checked = isAdded || chosen === true;
        box.disabled = !isAdded && (chosen === true || fits === false);
        fill(remark, box.disabled && (chosen ? "Already part of these rules." : "Does not go with these rules."));
      }
      const fields = Object.entries(params.properties).map(([name, schema]) => this.#field(name, schema));
      fill(this.settings, fields.length > 0 && card("settings", "Settings", fields));
    });
  }

  /**
   * @param {string} name
   * @param {ParamSchema} schema
   */
  #field(name, schema) {
    const input = paramInput(schema);
    input.id = `param-${name}`;
    showValue(input, String(this.#params[name] ?? schema.default));
    input.onchange = () => {
      if (!input.reportValidity()) return;
      this.#params = { ...this.#params, [name]: schema.type === "boolean" ? input.checked : input.valueAsNumber };
      this.#changed();
    };
    return h("label", {}, h("span", {}, schema.title === name ? gameTitle(name) : schema.title), input);
  }
}
