// The drafts that the browser keeps.
//
// Only deleting a draft loses it, and opening anything starts another. A tab follows what other tabs
// do to its draft, unless both have changed the text: then it goes on with a copy.

import { browser, thisTab } from "./store.js";
import { wordAfter } from "./text.js";

/**
 * @import { StoredShip } from "./placing.js"
 * @import { Stroke } from "./sketch.js"
 */

/**
 * A text, with the fleets that were made for it in Draw. It is saved when it is first changed.
 * @typedef {object} Draft
 * @property {string} text
 * @property {string} [name]
 * @property {StoredShip[]} [placed]
 * @property {(Stroke | string)[]} [drawing]
 * @property {boolean} [isFirst] It is what a first visit opens, untouched. A reload gets that text anew, as its
 *   file may have been edited.
 * @property {string} [id] Given when it is saved.
 * @property {number} [changed] The time of its last change.
 */

/** @typedef {Draft & { id: string, changed: number }} SavedDraft */
/** @typedef {SavedDraft & { deleted: number }} DeletedDraft */

/** @param {string} id */
const key = (id) => `drafts.${id}`;
/** @param {string} id */
const deletedKey = (id) => `deleted.${id}`;
const newId = () => `${Date.now()}.${Math.random().toString(36).slice(2)}`;

/** @param {Draft} draft */
export const titleOf = ({ name, text }) => name || wordAfter("ruleset", text) || "untitled";

/** Whether there is a draft to come back to, so that no first text is needed. */
export function hasDraft() {
  /** @type {Draft | null} */
  const remembered = thisTab.recall("draft");
  if (remembered) return !remembered.isFirst;
  return browser.all(key("")).length > 0 || typeof browser.recall("draft") === "string";
}

export class Drafts {
  /** @type {Draft} */
  current;
  // Whether this tab has changed the text since it opened the draft.
  #hasEdited = false;

  /**
   * @param {string} firstText What is opened if there is no draft.
   * @param {(before: Draft) => void} followed Called when another tab may have changed the current one.
   */
  constructor(firstText, followed) {
    // The first release kept one draft.
    const only = browser.recall("draft");
    if (typeof only === "string" && this.#save({ text: only })) browser.forget("draft");

    /** @type {Draft & { isUnedited?: boolean } | null} */
    const remembered = thisTab.recall("draft");
    const first = { text: firstText, isFirst: true };
    const { isUnedited, ...left } = remembered ?? { ...(this.all.at(0) ?? first), isUnedited: true };
    this.current = left.isFirst ? first : left;
    this.#hasEdited = !isUnedited;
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
    /** @type {SavedDraft[]} */
    const saved = browser.all(key(""));
    return saved.sort((a, b) => b.changed - a.changed);
  }

  /** Those that this tab has deleted, the latest first. */
  get deleted() {
    /** @type {DeletedDraft[]} */
    const deleted = thisTab.all(deletedKey(""));
    return deleted.sort((a, b) => b.deleted - a.deleted);
  }

  /** Whether to leave the page would lose one. */
  get isAtRisk() {
    return browser.hasUnsaved(key(""));
  }

  /** Whether another tab has changed the text that this one wrote. */
  get hasDiverged() {
    const stored = this.#stored;
    return stored !== null && stored.text !== this.current.text;
  }

  /**
   * The draft that has just this text and no name, with its fleets, or else a new one.
   * @param {string} text
   * @returns {Draft}
   */
  withText(text) {
    return this.all.find((draft) => draft.text === text && !draft.name) ?? { text };
  }

  /** @param {Draft} draft */
  open(draft) {
    this.current = draft;
    this.#hasEdited = false;
    this.#catchUp();
    this.#remember();
  }

  /**
   * Takes new values for any of a draft's fields. Returns whether the browser keeps them.
   * @param {Partial<Draft>} fields
   */
  change(fields) {
    // What is on show is never replaced by a change to it, even if news of another tab's is late.
    const draft = this.hasDiverged ? this.#copy() : (this.#stored ?? { ...this.current, id: undefined });
    this.#hasEdited ||= "text" in fields;
    return this.#save({ ...draft, ...fields });
  }

  /** @param {SavedDraft} draft */
  delete({ id }) {
    /** @type {SavedDraft | null} */
    const draft = browser.recall(key(id));
    if (draft) thisTab.keep(deletedKey(id), { ...draft, deleted: Date.now() });
    browser.forget(key(id));
  }

  /** @param {DeletedDraft} draft */
  bringBack({ deleted, ...draft }) {
    browser.keep(key(draft.id), draft);
    thisTab.forget(deletedKey(draft.id));
  }

  /**
   * Earlier releases kept one fleet of each sort for all drafts. Every draft now gets its own copy.
   * The ships may have been placed under rules that were never saved, so they also wait as `unclaimed`.
   */
  #shareOutOldFleets() {
    /** @type {StoredShip[] | null} */
    const placed = browser.recall("placed");
    /** @type {(Stroke | string)[] | null} */
    const drawing = browser.recall("drawing");
    if (!placed && !drawing) return;
    if (drawing && !browser.recall("way")) browser.keep("way", "by-cells");
    if (!this.#stored && (placed?.length || drawing?.length)) this.change({});
    const kept = this.all.map((draft) => browser.keep(key(draft.id), { placed, drawing, ...draft }));
    if (placed?.length) kept.push(browser.keep("unclaimed", placed));
    if (!kept.includes(false)) for (const old of ["placed", "drawing"]) browser.forget(old);
    this.#catchUp();
  }

  /** @returns {SavedDraft | null} */
  get #stored() {
    return this.current.id ? browser.recall(key(this.current.id)) : null;
  }

  #catchUp() {
    if (!(this.#hasEdited && this.hasDiverged)) this.current = this.#stored ?? this.current;
  }

  #copy() {
    const name = this.#stored?.name;
    return { ...this.current, id: undefined, name: name && `${name} (copy)` };
  }

  #remember(isUnedited = true) {
    thisTab.keep("draft", { ...this.current, isUnedited });
  }

  /** @param {Draft} draft */
  #save({ id = newId(), name = "", isFirst, ...fields }, changed = Date.now()) {
    this.current = { ...fields, id, name, changed };
    this.#remember();
    return browser.keep(key(id), this.current);
  }
}
