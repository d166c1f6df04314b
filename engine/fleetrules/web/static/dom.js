// Building elements. Strings only ever become text nodes, so rule text cannot become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("p.note", {title: "…"}, children…)`. Children that are false, null or "" are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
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

export const plural = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
