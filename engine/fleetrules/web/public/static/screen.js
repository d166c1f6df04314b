// The frame of the players' page: the bar at its top, the screen below, the notice and the two dialogs.

import { Refusal } from "./api.js";
import { byId, fill, h, isRepeat } from "./dom.js";
import { explained } from "./live.js";
import { rulebook } from "./rulebook.js";

// What `redraw` last put in each element, as HTML.
const drawn = new WeakMap();

/**
 * `rules()` gives the rulebook that the Rules button opens. `leave` is `{words, act}`, for the button that
 * takes one out of a game. The first screen `isHome`, and has no way back.
 */
export function setBar({ title, rules, leave, isHome = false }) {
  if (byId("title").textContent !== title) fill(byId("title"), title);
  [byId("logo").hidden, byId("home").hidden] = [!isHome, isHome];
  Object.assign(byId("rules"), { hidden: !rules, onclick: () => openRulebook(rules) });
  if (!leave && document.activeElement === byId("leave")) focusTitle();
  Object.assign(byId("leave"), { hidden: !leave, textContent: leave?.words, onclick: () => attempt(leave.act) });
}

const focusTitle = () => byId("title").focus({ preventScroll: true });

/** Replaces the screen. The focus goes to the title, so that a key which is still held presses nothing new. */
export function showScreen(name, ...children) {
  byId("question").close();
  fill(byId("notice"));
  fill(byId("screen"), children);
  byId("screen").dataset.screen = name;
  scrollTo(0, 0);
  if (!byId("book").open) focusTitle();
}

/** A screen that has only something to say, and buttons or links to go on with. */
export function showMessage(name, heading, text, ...ways) {
  showScreen(name, h("section.card.message", {}, h("h2", {}, heading), h("p", {}, text), h("div.buttons", {}, ways)));
}

/** Fills an element unless it would look the same. The focus stays on the control with the same id. */
export function redraw(element, ...children) {
  const fresh = h("div", {}, children);
  if (drawn.get(element) === fresh.innerHTML) return;
  drawn.set(element, fresh.innerHTML);
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, [...fresh.childNodes]);
  if (focused) (byId(focused.id) ?? byId("title")).focus({ preventScroll: true });
}

/** Shows these notes at the top, until the next action or screen. */
export const tell = (...notes) => fill(byId("notice"), notes);

/** Does some work, and tells why if it is refused. Work that is called off ends quietly. */
export async function attempt(work, refused = (refusal) => tell(explained(refusal))) {
  tell();
  try {
    await work();
  } catch (error) {
    if (error instanceof Refusal) refused(error);
    else if (error.name !== "AbortError") throw error;
  }
}

/** A button whose work is done once, however often it is pressed meanwhile. */
export function action(selector, attributes, words, work) {
  async function click(event) {
    if (isRepeat(event) || button.ariaBusy === "true" || button.ariaDisabled === "true") return;
    button.ariaBusy = true;
    await attempt(work).finally(() => (button.ariaBusy = false));
  }
  const button = h(selector, { ...attributes, type: "button", click }, words);
  return button;
}

/** A card with a heading. */
export const card = (id, heading, ...children) =>
  h("section.card", { id, "aria-labelledby": `${id}-title` }, h("h2", { id: `${id}-title` }, heading), children);

/** Asks before a step that cannot be taken back. `yes` and `no` are the words of the buttons. */
export function isConfirmed({ title, text, yes, no }) {
  const dialog = byId("question");
  for (const [id, words] of Object.entries({ "question-title": title, "question-text": text, yes, no }))
    fill(byId(id), words);
  dialog.returnValue = "";
  // The second click of a double click must not answer the question that the first has raised, or take its focus.
  dialog.onclick = dialog.onmousedown = (event) => void (isRepeat(event) && event.preventDefault());
  dialog.showModal();
  return new Promise((answer) => (dialog.onclose = () => answer(dialog.returnValue === "yes")));
}

/** Opens the whole rulebook, which `rules()` gives. */
export async function openRulebook(rules) {
  const text = byId("book-text");
  fill(text, h("p.quiet", {}, "Fetching the rules…"));
  byId("book").showModal();
  await attempt(
    async () => fill(text, rulebook(await rules())),
    (refusal) => fill(text, explained(refusal)),
  );
}
