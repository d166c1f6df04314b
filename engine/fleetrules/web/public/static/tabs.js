// The row of tabs. A view is told of new rules only while it is on show.

import { byId } from "./dom.js";
import { browser } from "./store.js";

/** @import { Rules } from "./loading.js" */

/**
 * What fills the panel of one tab.
 * @typedef {object} View
 * @property {(rules: Rules) => unknown} update
 * @property {() => void} stop Calls off its searches, and drops its answers, which are about older rules.
 * @property {() => void} [reveal] Its tab has been chosen.
 */

/** @typedef {{ id: string, button: HTMLElement, view: View, told?: Rules }} Tab */

export class Tabs {
  /** @type {Tab[]} */
  #tabs;
  #current;
  /** @type {Rules | undefined} */
  #rules;

  /** @param {Record<string, View>} views By the ids of their panels. */
  constructor(views) {
    const buttons = [...document.querySelectorAll("button")].filter((button) => button.role === "tab");
    this.#tabs = buttons.map((button) => {
      const id = button.getAttribute("aria-controls") ?? "";
      return { id, button, view: views[id] };
    });
    const ids = this.#tabs.map(({ id }) => id);
    this.#tabs.forEach(({ id, button }, index) => {
      button.onclick = () => this.show(id);
      button.onkeydown = ({ key }) => {
        if (key === "ArrowRight") this.show(ids[(index + 1) % ids.length]);
        if (key === "ArrowLeft") this.show(ids[(index + ids.length - 1) % ids.length]);
      };
    });
    this.#current = this.#find(browser.recall("tab"));
    this.#showCurrent();
  }

  /** @param {Rules} rules */
  update(rules) {
    this.#rules = rules;
    for (const tab of this.#tabs) if (tab !== this.#current) tab.view.stop();
    this.#tell();
  }

  /**
   * Chooses a tab, and gives it the focus.
   * @param {string} id
   */
  show(id) {
    browser.keep("tab", id);
    this.#current = this.#find(id);
    this.#showCurrent();
    this.#current.button.focus();
  }

  /** @param {string | null} id */
  #find(id) {
    return this.#tabs.find((tab) => tab.id === id) ?? this.#tabs[0];
  }

  #showCurrent() {
    for (const tab of this.#tabs) {
      const isCurrent = tab === this.#current;
      tab.button.setAttribute("aria-selected", String(isCurrent));
      tab.button.tabIndex = isCurrent ? 0 : -1;
      byId(tab.id).hidden = !isCurrent;
    }
    this.#current.view.reveal?.();
    this.#tell();
  }

  #tell() {
    if (!this.#rules || this.#current.told === this.#rules) return;
    this.#current.told = this.#rules;
    this.#current.view.update(this.#rules);
  }
}
