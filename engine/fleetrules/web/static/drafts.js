// Named drafts. Only deleting one loses it: opening anything starts another, and a tab whose draft
// has been changed by another tab goes on with a copy.

import { browser, thisTab } from "./store.js";
import { wordAfter } from "./text.js";

const key = (id) => `drafts.${id}`;

export const titleOf = ({ name, text }) => name || wordAfter("ruleset", text) || "untitled";

export class Drafts {
  /** It has an `id` once it is saved, which is when it is first changed. */
  current;

  constructor() {
    // The first release kept one draft.
    const only = browser.recall("draft");
    if (typeof only === "string" && this.#save({ text: only })) browser.forget("draft");
    this.current = thisTab.recall("draft") ?? this.all[0];
    const stored = this.current?.id && browser.recall(key(this.current.id));
    if (stored && stored.text !== this.current.text) this.change({});
    else if (this.current) this.open(stored || { text: this.current.text });
  }

  /** The latest first. */
  get all() {
    return browser.all(key("")).sort((a, b) => b.changed - a.changed);
  }

  /** Whether to leave the page would lose one. */
  get isAtRisk() {
    return browser.hasUnsaved(key(""));
  }

  open(draft) {
    thisTab.keep("draft", (this.current = draft));
  }

  /** Takes a new `text` or `name`. Returns whether the browser keeps it. */
  change(fields) {
    const { id, text } = this.current;
    const isOurs = id && browser.recall(key(id))?.text === text;
    return this.#save({ ...this.current, ...fields, id: isOurs ? id : undefined });
  }

  /** Returns what brings it back. */
  delete(draft) {
    browser.forget(key(draft.id));
    return () => browser.keep(key(draft.id), draft);
  }

  #save({ id = `${Date.now()}.${Math.random().toString(36).slice(2)}`, name = "", text }) {
    const draft = { id, name, text, changed: Date.now() };
    const isKept = browser.keep(key(id), draft);
    this.open(draft);
    return isKept;
  }
}
