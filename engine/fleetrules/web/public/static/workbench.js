// The open draft in the editor, with its name and the warnings about how it is kept.
//
// None of this needs the engine, so a visitor can read and edit while that starts, or if it fails to.

import { byId, fill, note } from "./dom.js";
import { Drafts, titleOf } from "./drafts.js";
import { readLink, takeLink, unpacked } from "./links.js";

/**
 * @import { Draft } from "./drafts.js"
 * @import { Editor } from "./editor.js"
 */

/** @param {Draft} draft */
const fleetsOf = ({ placed, drawing }) => JSON.stringify([placed, drawing]);

/** The text of the rules in the page's address: undefined if it has none, and null if they cannot be read. */
export async function linkedText() {
  const { rules } = readLink();
  return rules ? unpacked(rules) : undefined;
}

export class Workbench {
  /** Called when the editor's text has changed, in any way. */
  onText = () => {};
  /** Called when another draft is open, or another tab has changed this one's fleets. */
  onFleets = () => {};
  #editor;
  #nameField = byId("draft-name", HTMLInputElement);

  /**
   * @param {Editor} editor
   * @param {string} firstText What is opened if there is no draft.
   */
  constructor(editor, firstText) {
    this.#editor = editor;
    this.drafts = new Drafts(firstText, (before) => this.#followOtherTab(before));
    editor.onEdit(() => {
      this.change({ text: editor.text });
      this.#textChanged();
    });
    this.#nameField.oninput = () => this.change({ name: this.#nameField.value.trim() });
    this.#nameField.disabled = false;
    byId("opener").onclose = () => this.#showDetails();
    addEventListener("beforeunload", (event) => this.drafts.isAtRisk && event.preventDefault());
    this.#showDraft();
  }

  read() {
    return this.drafts.current;
  }

  /**
   * Returns whether the browser keeps the change.
   * @param {Partial<Draft>} fields
   */
  change(fields) {
    const isKept = this.drafts.change(fields);
    // A reload must come back to this change, and not to the link that the draft began with.
    takeLink();
    this.#showDetails();
    return isKept;
  }

  /** @param {Draft} draft */
  open(draft) {
    this.drafts.open(draft);
    this.#showDraft();
  }

  /** Opens the rules in the page's address, if it has any. */
  async openLink() {
    const text = await linkedText();
    if (text) this.open(this.drafts.all.find((draft) => draft.text === text) ?? { text });
    else if (text === null) fill(byId("notice"), note("bad", "This link’s rules cannot be read. Was it cut short?"));
  }

  #textChanged() {
    this.#nameField.placeholder = titleOf({ text: this.#editor.text });
    this.onText();
  }

  #showDetails() {
    const { name = "" } = this.drafts.current;
    // A space that has just been typed at the end is no part of the name, but must stay.
    if (this.#nameField.value.trim() !== name) this.#nameField.value = name;
    byId("diverged").hidden = !this.drafts.hasDiverged;
    byId("unkept").hidden = !this.drafts.isAtRisk;
  }

  #showDraft() {
    this.#editor.text = this.drafts.current.text;
    this.#showDetails();
    fill(byId("notice"));
    this.#textChanged();
    this.onFleets();
  }

  /** @param {Draft} before */
  #followOtherTab(before) {
    if (before.text !== this.drafts.current.text) return this.#showDraft();
    if (fleetsOf(before) !== fleetsOf(this.drafts.current)) this.onFleets();
    this.#showDetails();
  }
}
