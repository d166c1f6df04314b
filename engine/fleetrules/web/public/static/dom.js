// Building elements. Strings only ever become text nodes, so rule text cannot become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

const DRAWN = ["svg", "path"];

/**
 * `h("p.note", {title: "…", click() {}, "--size": 2}, children…)`. Children that are false, null
 * or "" are left out.
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = DRAWN.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of present(children)) fragment.append(child);
  element.replaceChildren(fragment);
}

/** A message, with what it quotes in backticks set as code. */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** `tone` is good, bad or open. Each has a sign of its own as well as a colour. */
export const note = (tone, ...children) => h(`div.note.${tone}`, {}, h("div", {}, children));

export const quiet = (...children) => h("p.quiet", {}, children);

export const plural = (number, noun) => `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Words that name a player, if one is given, as is the case where the fleets differ. */
export const whose = (player) => (Number.isInteger(player) ? ` for player ${player}` : "");

export const options = (names) => names.map((name) => h("option", { value: name }, name));

/** A share in percent, with at most so many decimals. Only none and all are 0 and 100. */
export function percent(share, decimals = 0) {
  const parts = 10 ** decimals;
  const rounded = Math.round(share * 100 * parts) / parts;
  if (rounded === 0 && share > 0) return `<${1 / parts}`;
  if (rounded === 100 && share < 1) return `>${100 - 1 / parts}`;
  return String(rounded);
}

/** Whether an event only repeats the one before it: the second click of a double click, or a held key. */
export const isRepeat = (event) => event.detail > 1 || event.repeat === true;
