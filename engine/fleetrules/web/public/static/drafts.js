// Drafts, each with its `text`, its `name`, and its fleets from Draw: `placed` and `drawing`.
//
// Only deleting a draft loses it, and opening anything starts another. A tab follows what other tabs
// do to its draft, unless both have changed the text: then it goes on with a copy.

import { browser, thisTab } from "./store.js";
import { wordAfter } from "./text.js";

const key = (id) => `drafts.${id}`;
const deletedKey = (id) => `deleted.${id}`;
const newId = () => `${Date.now()}.${Math.random().toString(36).slice(2)}`;

export const titleOf = ({ name, text }) => name || wordAfter("ruleset", text) || "untitled";

export class Drafts {
  /** It has an `id` once it is saved, which is when it is first changed. */
  current;
  // Whether this tab has changed the text since it opened the draft.
  #hasEdited = false;

  /**
   * `firstText` is opened if there is no draft. `followed(before)` is called when another tab may
   * have changed the current one, with that as it was.
   */
  constructor(firstText, followed) {
    // The first release kept one draft.
    const only = browser.recall("draft");
    if (typeof only === "string" && this.#save({ text: only })) browser.forget("draft");

    const { isUnedited, ...left } = thisTab.recall("draft") ?? { text: firstText, ...this.all[0], isUnedited: true };
    [this.current, this.#hasEdited] = [left, !isUnedited];
    this.#catchUp();
    // The copy keeps its time, so that it does not pass for the latest draft.
    if (this.hasDiverged) this.#save(this.#copy(), left.changed);
    this.#shareOutOldFleets();
    this.#remember();

    // A hidden tab waits until it is seen, or each edit elsewhere would start its searches too.
    const follow = () => {
      if (document.hidden) return;
      const before = this.current;
      this.#catchUp();
      this.#remember();
      followed(before);
    };
    browser.watch(key(""), follow);
    document.addEventListener("visibilitychange", follow);
    // Only a reload may find this. A duplicate of the tab gets its storage too, but has edited nothing.
    addEventListener("pagehide", () => this.#remember(!this.#hasEdited));
  }

  /** The latest first. */
  get all() {
    return browser.all(key("")).sort((a, b) => b.changed - a.changed);
  }

  /** Those that this tab has deleted, the latest first. */
  get deleted() {
    return thisTab.all(deletedKey("")).sort((a, b) => b.deleted - a.deleted);
  }

  /** Whether to leave the page would lose one. */
  get isAtRisk() {
    return browser.hasUnsaved(key(""));
  }

  /** Whether another tab has changed the text that this one wrote. */
  get hasDiverged() {
    const stored = this.#stored;
    return Boolean(stored) && stored.text !== this.current.text;
  }

  /** The draft that has just this text and no name, with its fleets, or else a new one. */
  withText(text) {
    return this.all.find((draft) => draft.text === text && !draft.name) ?? { text };
  }

  open(draft) {
    [this.current, this.#hasEdited] = [draft, false];
    this.#catchUp();
    this.#remember();
  }

  /** Takes new values for any of a draft's fields. Returns whether the browser keeps them. */
  change(fields) {
    // What is on show is never replaced by a change to it, even if news of another tab's is late.
    const draft = this.hasDiverged ? this.#copy() : (this.#stored ?? { ...this.current, id: undefined });
    this.#hasEdited ||= "text" in fields;
    return this.#save({ ...draft, ...fields });
  }

  delete({ id }) {
    const draft = browser.recall(key(id));
    if (draft) thisTab.keep(deletedKey(id), { ...draft, deleted: Date.now() });
    browser.forget(key(id));
  }

  bringBack({ deleted, ...draft }) {
    browser.keep(key(draft.id), draft);
    thisTab.forget(deletedKey(draft.id));
  }

  /**
   * Earlier releases kept one fleet of each sort for all drafts. Every draft now gets its own copy.
   * The ships may have been placed under rules that were never saved, so they also wait as `unclaimed`.
   */
  #shareOutOldFleets() {
    const [placed, drawing] = [browser.recall("placed"), browser.recall("drawing")];
    if (!placed && !drawing) return;
    if (drawing && !browser.recall("way")) browser.keep("way", "by-cells");
    if (!this.#stored && (placed?.length || drawing?.length)) this.change({});
    const kept = this.all.map((draft) => browser.keep(key(draft.id), { placed, drawing, ...draft }));
    if (placed?.length) kept.push(browser.keep("unclaimed", placed));
    if (!kept.includes(false)) for (const old of ["placed", "drawing"]) browser.forget(old);
    this.#catchUp();
  }

  get #stored() {
    return this.current.id ? browser.recall(key(this.current.id)) : null;
  }

  #catchUp() {
    if (!(this.#hasEdited && this.hasDiverged)) this.current = this.#stored ?? this.current;
  }

  #copy() {
    const { name } = this.#stored;
    return { ...this.current, id: undefined, name: name && `${name} (copy)` };
  }

  #remember(isUnedited = true) {
    thisTab.keep("draft", { ...this.current, isUnedited });
  }

  #save({ id = newId(), name = "", ...fields }, changed = Date.now()) {
    this.current = { ...fields, id, name, changed };
    this.#remember();
    return browser.keep(key(id), this.current);
  }
}
