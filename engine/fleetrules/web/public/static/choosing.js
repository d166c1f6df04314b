// Choosing the rules of a new game from those that the server offers: a game, house rules, and their numbers.

import { fill, h } from "./dom.js";
import { Latest } from "./live.js";
import { gameTitle } from "./people.js";
import { browser } from "./store.js";

const USUAL_GAME = "classic";

/** The names that were last chosen in this browser, or else the server's own choice, as far as they are offered. */
function firstChoice(catalogue, configured) {
  const isOffered = (name) => catalogue.some((entry) => entry.name === name);
  const choices = [browser.recall("rules"), configured?.split("+"), [USUAL_GAME]];
  return choices.find((names) => names?.every(isOffered)) ?? [catalogue[0].name];
}

/** `rules` chooses the ruleset in a request. `changed()` is called when that is another. */
export class RulesChoice {
  #names;
  #params = {};
  #changed;
  #judging = new Latest();
  #boxes;
  #summary = h("summary");
  #fields = h("div.numbers");

  constructor(catalogue, configured, changed) {
    [this.#changed, this.#names] = [changed, firstChoice(catalogue, configured)];
    const games = catalogue.filter(({ name, house_rule }) => !house_rule || name === this.#names[0]);
    const menu = h(
      "select",
      { id: "game", change: () => this.#choose([menu.value]) },
      games.map(({ name }) => h("option", { value: name }, gameTitle(name))),
    );
    menu.value = this.#names[0];
    this.#boxes = catalogue.filter(({ house_rule }) => house_rule).map((entry) => this.#box(entry));
    const list = h("ul.house-rules", {}, ...this.#boxes.map(({ element }) => element));
    this.elements = [
      h("label.field", {}, h("span", {}, "Game"), menu),
      h("details", { id: "house-rules" }, this.#summary, list),
      this.#fields,
    ];
    this.#show();
  }

  get rules() {
    return { ruleset: this.#names, params: this.#params };
  }

  #box({ name, description }) {
    const toggle = () =>
      this.#choose(box.checked ? [...this.#names, name] : this.#names.filter((each) => each !== name));
    const [box, remark] = [h("input", { type: "checkbox", value: name, change: toggle }), h("span.remark")];
    const words = h("span", {}, h("strong", {}, gameTitle(name)), " ", h("span.quiet", {}, description), " ", remark);
    return { name, box, remark, element: h("li", {}, h("label", {}, box, words)) };
  }

  /** Unless a house rule is only added, the params go back to their defaults: the new rules may not have them. */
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
    fill(this.#fields);
    // Rules that do not load are explained where the game is started.
    this.#judging.run(async (ask) => {
      const { house_rules, params } = await ask("options", { ruleset: this.#names });
      for (const { name, box, remark } of this.#boxes) {
        const { chosen, fits } = house_rules.find((rule) => rule.name === name) ?? {};
        const isAdded = added.includes(name);
        Object.assign(box, { checked: isAdded || Boolean(chosen), disabled: !isAdded && (chosen || fits === false) });
        fill(remark, box.disabled && (chosen ? "Already part of these rules." : "Does not go with these rules."));
      }
      const fields = Object.entries(params.properties).map(([name, schema]) => this.#field(name, schema));
      fill(this.#fields, fields);
    });
  }

  #field(name, { title, type, minimum, maximum, default: usual }) {
    const [isTruth, value] = [type === "boolean", this.#params[name] ?? usual];
    const range = { ...(minimum !== undefined && { min: minimum }), ...(maximum !== undefined && { max: maximum }) };
    const kind = isTruth
      ? { type: "checkbox", ...(value && { checked: "" }) }
      : { type: "number", value, required: "" };
    const change = () => {
      if (!input.reportValidity()) return;
      this.#params = { ...this.#params, [name]: isTruth ? input.checked : input.valueAsNumber };
      this.#changed();
    };
    const input = h("input", { id: `param-${name}`, ...kind, ...range, change });
    return h("label", {}, h("span", {}, title === name ? gameTitle(name) : title), input);
  }
}
