// The frame of the players' page: the bar at its top, the screen below, the notice and the two dialogs.

import { Refusal } from "./api.js";
import { byId, fill, h, isRepeat } from "./dom.js";
import { explained } from "./live.js";
import { rulebook } from "./rulebook.js";

/** @import { About, Book } from "../fleetrules.js" */
/** @import { Attributes, Child } from "./dom.js" */

/**
 * What a screen is given: what the engine says of itself, and a signal that is aborted when the screen is left.
 * @typedef {{about: About, signal: AbortSignal}} Visit
 */

/** @type {WeakMap<Element, string>} What `redraw` last put in each element, as HTML. */
const drawn = new WeakMap();

/**
 * @param {object} bar
 * @param {string} bar.title
 * @param {() => Book | Promise<Book>} [bar.rules] Gives the rulebook that the Rules button opens.
 * @param {{words: string, act: () => unknown} | null} [bar.leave] The button that takes one out of a game.
 * @param {boolean} [bar.isHome] Whether this is the first screen, which has no way back.
 */
export function setBar({ title, rules, leave, isHome = false }) {
  if (byId("title").textContent !== title) fill(byId("title"), title);
  byId("logo").hidden = !isHome;
  byId("home").hidden = isHome;
  byId("rules").hidden = !rules;
  byId("rules").onclick = () => rules && openRulebook(rules);
  if (!leave && document.activeElement === byId("leave")) focusTitle();
  byId("leave").hidden = !leave;
  byId("leave").onclick = () => leave && attempt(leave.act);
  fill(byId("leave"), leave?.words);
}

/** @param {"book" | "question"} id */
export const dialog = (id) => byId(id, HTMLDialogElement);

const focusTitle = () => byId("title").focus({ preventScroll: true });

/**
 * Replaces the screen. The focus goes to the title, so that a key which is still held presses nothing new.
 * @type {(name: string, ...children: Child[]) => void}
 */
export function showScreen(name, ...children) {
  dialog("question").close();
  fill(byId("notice"));
  fill(byId("screen"), children);
  byId("screen").dataset.screen = name;
  scrollTo(0, 0);
  if (!dialog("book").open) focusTitle();
}

/**
 * A screen that has only something to say, and buttons or links to go on with.
 * @type {(name: string, heading: string, text: Child, ...ways: Child[]) => void}
 */
export function showMessage(name, heading, text, ...ways) {
  showScreen(name, h("section.card.message", {}, h("h2", {}, heading), h("p", {}, text), h("div.buttons", {}, ways)));
}

/**
 * Fills an element unless it would look the same. The focus stays on the control with the same id.
 * @type {(element: Element, ...children: Child[]) => void}
 */
export function redraw(element, ...children) {
  const fresh = h("div", {}, children);
  if (drawn.get(element) === fresh.innerHTML) return;
  drawn.set(element, fresh.innerHTML);
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, [...fresh.childNodes]);
  if (focused) (document.getElementById(focused.id) ?? byId("title")).focus({ preventScroll: true });
}

/**
 * Shows these notes at the top, until the next action or screen.
 * @param {Child[]} notes
 */
export const tell = (...notes) => fill(byId("notice"), notes);

/**
 * Does some work, and tells why if it is refused. Work that is called off ends quietly.
 * @param {() => unknown} work
 * @param {(refusal: Refusal) => unknown} refused
 */
export async function attempt(work, refused = (refusal) => tell(explained(refusal))) {
  tell();
  try {
    await work();
  } catch (error) {
    if (error instanceof Refusal) refused(error);
    else if (!isCalledOff(error)) throw error;
  }
}

/** @param {unknown} error */
export const isCalledOff = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * A button whose work is done once, however often it is pressed meanwhile.
 * @type {(selector: `button${string}`, attributes: Attributes, words: string, work: () => unknown) => HTMLElement}
 */
export function action(selector, attributes, words, work) {
  const button = h(selector, { ...attributes, type: "button" }, words);
  button.onclick = async (event) => {
    if (isRepeat(event) || button.ariaBusy === "true" || button.ariaDisabled === "true") return;
    button.ariaBusy = "true";
    await attempt(work).finally(() => (button.ariaBusy = "false"));
  };
  return button;
}

/**
 * A card with a heading.
 * @type {(id: string, heading: string, ...children: Child[]) => HTMLElement}
 */
export const card = (id, heading, ...children) =>
  h("section.card", { id, "aria-labelledby": `${id}-title` }, h("h2", { id: `${id}-title` }, heading), children);

/**
 * Asks before a step that cannot be taken back. `yes` and `no` are the words of the buttons.
 * @type {(question: {title: string, text: string, yes: string, no: string}) => Promise<boolean>}
 */
export function isConfirmed({ title, text, yes, no }) {
  const question = dialog("question");
  for (const [id, words] of Object.entries({ "question-title": title, "question-text": text, yes, no }))
    fill(byId(id), words);
  question.returnValue = "";
  // The second click of a double click must not answer the question that the first has raised, or take its focus.
  question.onclick = question.onmousedown = (/** @type {MouseEvent} */ event) => {
    if (isRepeat(event)) event.preventDefault();
  };
  question.showModal();
  return new Promise((answer) => (question.onclose = () => answer(question.returnValue === "yes")));
}

/**
 * Opens the whole rulebook, which `rules()` gives.
 * @param {() => Book | Promise<Book>} rules
 */
export async function openRulebook(rules) {
  const text = byId("book-text");
  fill(text, h("p.quiet", {}, "Fetching the rules…"));
  dialog("book").showModal();
  await attempt(
    async () => fill(text, rulebook(await rules())),
    (refusal) => fill(text, explained(refusal)),
  );
}
