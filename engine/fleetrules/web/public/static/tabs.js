// The row of tabs. A view is told of new rules only while it is on show.

import { byId } from "./dom.js";
import { browser } from "./store.js";

export class Tabs {
  #tabs = [...document.querySelectorAll("[role=tab]")];
  #told = new Map();
  #current;
  #rules;

  /**
   * `views` has, by panel id, objects with `update(rules)`. They may have `stop()`, to drop old answers,
   * and `setShown(isShown)`.
   */
  constructor(views) {
    this.views = views;
    this.#tabs.forEach((tab, index) => {
      tab.onclick = () => this.#choose(tab);
      tab.onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (step) this.#choose(this.#tabs.at((index + step) % this.#tabs.length)).focus();
      };
    });
    this.#select(
      this.#tabs.find((tab) => tab.getAttribute("aria-controls") === browser.recall("tab")) ?? this.#tabs[0],
    );
  }

  update(rules) {
    this.#rules = rules;
    for (const [id, view] of Object.entries(this.views)) if (id !== this.#current) view.stop?.();
    this.#tell();
  }

  show(id) {
    this.#choose(this.#tabs.find((tab) => tab.getAttribute("aria-controls") === id)).focus();
  }

  #choose(tab) {
    browser.keep("tab", tab.getAttribute("aria-controls"));
    return this.#select(tab);
  }

  #select(chosen) {
    for (const tab of this.#tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    this.#current = chosen.getAttribute("aria-controls");
    for (const [id, view] of Object.entries(this.views)) view.setShown?.(id === this.#current);
    this.#tell();
    return chosen;
  }

  #tell() {
    if (this.#told.get(this.#current) === this.#rules) return;
    this.#told.set(this.#current, this.#rules);
    this.views[this.#current].update(this.#rules);
  }
}
