// Choosing who plays a new game: how many, and who takes each seat.

import { h, prose } from "./dom.js";
import { botChoice, seatName, seatNumber } from "./people.js";
import { HAS_SERVER } from "./place.js";
import { browser } from "./store.js";

/** @import { About } from "../fleetrules.js" */
/** @import { Attributes } from "./dom.js" */
/** @import { Occupant } from "./seating.js" */

/** @typedef {{element: HTMLElement, name: HTMLInputElement, read: () => Occupant}} Row */

export const TABLE_SIZES = [2, 3, 4, 5, 6];
// As the engine's limit.
const NAME_CHARACTERS = 24;
const [FRIEND, HERE, BOT] = ["friend", "here", "bot:"];
// It gives a newcomer a fair game.
const USUAL_SEAT = `${BOT}hunt`;
const NO_INVITATIONS =
  "Inviting a friend by link needs a server, such as `fleetrules serve`. On this site you can play bots, or people at this screen.";

/**
 * The browser remembers a name under this key, for the next game.
 * @type {(key: string, attributes: Attributes) => HTMLInputElement}
 */
export function nameField(key, attributes) {
  const field = h("input", { maxlength: NAME_CHARACTERS, autocomplete: "off", dir: "auto", ...attributes });
  field.oninput = () => browser.keep(key, field.value.trim());
  field.value = browser.recall(key) ?? "";
  return field;
}

/** The field for the name of this browser's owner. */
export const ownNameField = () =>
  nameField("name", { id: "name", placeholder: "Your name", "aria-label": "Your name", autocomplete: "nickname" });

/**
 * The name that is in the field, or else that of the seat.
 * @type {(field: HTMLInputElement, player: number) => string}
 */
export const nameIn = (field, player) => field.value.trim() || seatName(player);

/** @type {(player: number, field: HTMLInputElement) => Occupant} */
const personHere = (player, field) => ({ name: nameIn(field, player), isHere: true });

/** @returns {Row} */
function hostRow() {
  const name = ownNameField();
  return { element: h("li", {}, seatNumber(0), name), name, read: () => personHere(0, name) };
}

/** @type {(player: number, bots: About["bots"]) => Row} */
function guestRow(player, bots) {
  const key = `lineup.${player}`;
  const title = seatName(player);
  const name = nameField(`${key}.name`, {
    id: `name-${player}`,
    placeholder: "Their name",
    "aria-label": `${title}’s name`,
  });
  const options = [
    HAS_SERVER
      ? h("option", { value: FRIEND }, "A friend, by link")
      : h("option", { value: FRIEND, disabled: "" }, "A friend, by link (needs a server)"),
    h("option", { value: HERE }, "Someone at this screen"),
    ...bots.map((bot) => h("option", { value: BOT + bot }, botChoice(bot))),
  ];
  const change = () => {
    browser.keep(`${key}.seat`, menu.value);
    name.hidden = menu.value !== HERE;
  };
  const menu = h("select", { id: `seat-${player}`, "aria-label": title, change }, options);
  const last = browser.recall(`${key}.seat`);
  menu.value = options.find(({ value, disabled }) => value === last && !disabled)?.value ?? USUAL_SEAT;
  name.hidden = menu.value !== HERE;

  function read() {
    if (menu.value === HERE) return personHere(player, name);
    return { bot: bots.find((bot) => BOT + bot === menu.value) };
  }
  return { element: h("li", {}, seatNumber(player), menu, name), name, read };
}

/** The seats of a new game. `resized(size)` is called when the host chooses another number of players. */
export class Lineup {
  #rows;
  #sizes;
  #size = TABLE_SIZES[0];

  /**
   * @param {About["bots"]} bots
   * @param {(size: number) => void} resized
   */
  constructor(bots, resized) {
    const guests = Array.from({ length: Math.max(...TABLE_SIZES) - 1 }, (_, at) => guestRow(at + 1, bots));
    this.#rows = [hostRow(), ...guests];
    /** @param {number} size */
    const button = (size) => h("button", { "aria-label": `${size} players`, click: () => resized(size) }, size);
    this.#sizes = new Map(TABLE_SIZES.map((size) => [size, button(size)]));
    this.elements = [
      h("div.sizes", { role: "group", "aria-label": "Number of players" }, [...this.#sizes.values()]),
      h("ol.lineup", {}, ...this.#rows.map(({ element }) => element)),
      !HAS_SERVER && h("p.quiet", { id: "no-invitations" }, prose(NO_INVITATIONS)),
    ];
    this.resize(this.#size);
  }

  /** @param {number} size */
  resize(size) {
    this.#size = size;
    for (const [each, button] of this.#sizes) button.ariaPressed = String(each === size);
    this.#rows.forEach(({ element }, player) => (element.hidden = player >= size));
  }

  /**
   * Leaves only these numbers of players to choose from.
   * @param {number[]} sizes
   */
  allow(sizes) {
    for (const [size, button] of this.#sizes) button.disabled = !sizes.includes(size);
  }

  /** Who is to take each seat. */
  read() {
    return this.#rows.slice(0, this.#size).map((row) => row.read());
  }

  /** The field of a name that an earlier seat has too, if there is one. */
  repeatedName() {
    const names = this.read().map(({ name }) => name?.toLowerCase());
    return this.#rows.find((_, player) => names[player] && names.indexOf(names[player]) < player)?.name;
  }
}
