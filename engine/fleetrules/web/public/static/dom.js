// Building elements. Strings only ever become text nodes, so rule text cannot become markup.

/** @typedef {Node | string | number | false | null | undefined | readonly Child[]} Child */

/**
 * The attributes of an element, with its listeners under the names of their events.
 * @typedef {{[Type in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Type]) => unknown}
 *   & {[name: string]: string | number | boolean | ((event: never) => unknown)}} Attributes
 */

/**
 * The class of the element that a selector makes, such as `HTMLInputElement` for "input.wide".
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? ElementOf<Tag>
 *   : Selector extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Selector]
 *   : Selector extends "svg" | "path" ? SVGElement : HTMLElement} ElementOf
 */

/**
 * The page's element with this id. Give its class if more than `HTMLElement` is needed of it.
 * @template {Element} [Found=HTMLElement]
 * @param {string} id
 * @param {new () => Found} [type]
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (type && !(element instanceof type)) throw new TypeError(`#${id} is no ${type.name}`);
  return /** @type {NoInfer<Found>} */ (/** @type {Element} */ (element));
}

/** @type {(child: Child) => (Node | string)[]} */
function present(child) {
  if (child instanceof Node) return [child];
  if (child && typeof child === "object") return child.flatMap(present);
  return child || child === 0 ? [String(child)] : [];
}

const DRAWN = ["svg", "path"];

/**
 * `h("p.note", {title: "…", click() {}, "--size": 2}, children…)`. Children that are false, null
 * or "" are left out.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = DRAWN.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  for (const child of present(children)) element.append(child);
  return /** @type {ElementOf<Selector>} */ (element);
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of present(children)) fragment.append(child);
  element.replaceChildren(fragment);
}

/**
 * A message, with what it quotes in backticks set as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @typedef {"good" | "bad" | "open" | "plain"} Tone */

/**
 * A note. Each tone has a sign of its own as well as a colour.
 * @param {Tone} tone
 * @param {Child[]} children
 */
export const note = (tone, ...children) => h(`div.note.${tone}`, {}, h("div", {}, children));

/** @param {Child[]} children */
export const quiet = (...children) => h("p.quiet", {}, children);

/** @type {(number: number, noun: string) => string} */
export const plural = (number, noun) => `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Words that name a player, if one is given, as is the case where the fleets differ.
 * @param {number | null} [player]
 */
export const whose = (player) => (Number.isInteger(player) ? ` for player ${player}` : "");

/** @param {string[]} names */
export const options = (names) => names.map((name) => h("option", { value: name }, name));

/**
 * A share in percent, with at most so many decimals. Only none and all are 0 and 100.
 * @param {number} share
 */
export function percent(share, decimals = 0) {
  const parts = 10 ** decimals;
  const rounded = Math.round(share * 100 * parts) / parts;
  if (rounded === 0 && share > 0) return `<${1 / parts}`;
  if (rounded === 100 && share < 1) return `>${100 - 1 / parts}`;
  return String(rounded);
}

/**
 * Whether an event only repeats the one before it: the second click of a double click, or a held key.
 * @param {Event & {detail?: number, repeat?: boolean}} event
 */
export const isRepeat = (event) => (event.detail ?? 0) > 1 || event.repeat === true;
