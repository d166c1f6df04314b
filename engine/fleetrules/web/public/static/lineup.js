// Choosing who plays a new game: how many, and who takes each seat.

import { h } from "./dom.js";
import { botChoice, seatName, seatNumber } from "./people.js";
import { browser } from "./store.js";

export const TABLE_SIZES = [2, 3, 4, 5, 6];
// As the server's limit.
const NAME_CHARACTERS = 24;
const [FRIEND, HERE, BOT] = ["friend", "here", "bot:"];
// It gives a newcomer a fair game.
const USUAL_SEAT = `${BOT}hunt`;

/** The browser remembers a name under this key, for the next game. */
export function nameField(key, attributes) {
  const input = () => browser.keep(key, field.value.trim());
  const field = h("input", { maxlength: NAME_CHARACTERS, autocomplete: "off", dir: "auto", ...attributes, input });
  field.value = browser.recall(key) ?? "";
  return field;
}

/** The field for the name of this browser's owner. */
export const ownNameField = () =>
  nameField("name", { id: "name", placeholder: "Your name", "aria-label": "Your name", autocomplete: "nickname" });

/** The name that is in the field, or else that of the seat. */
export const nameIn = (field, player) => field.value.trim() || seatName(player);

const personHere = (player, field) => ({ name: nameIn(field, player), isHere: true });

function hostRow() {
  const name = ownNameField();
  return { element: h("li", {}, seatNumber(0), name), name, read: () => personHere(0, name) };
}

function guestRow(player, bots) {
  const [key, title] = [`lineup.${player}`, seatName(player)];
  const name = nameField(`${key}.name`, {
    id: `name-${player}`,
    placeholder: "Their name",
    "aria-label": `${title}’s name`,
  });
  const choices = [
    [FRIEND, "A friend, by link"],
    [HERE, "Someone at this screen"],
    ...bots.map((bot) => [BOT + bot, botChoice(bot)]),
  ];
  const change = () => {
    browser.keep(`${key}.seat`, menu.value);
    name.hidden = menu.value !== HERE;
  };
  const options = choices.map(([value, words]) => h("option", { value }, words));
  const menu = h("select", { id: `seat-${player}`, "aria-label": title, change }, options);
  menu.value = [browser.recall(`${key}.seat`), USUAL_SEAT, FRIEND].find((wanted) => new Map(choices).has(wanted));
  name.hidden = menu.value !== HERE;

  function read() {
    if (menu.value.startsWith(BOT)) return { bot: menu.value.slice(BOT.length) };
    return menu.value === HERE ? personHere(player, name) : {};
  }
  return { element: h("li", {}, seatNumber(player), menu, name), name, read };
}

/** The seats of a new game. `resized(size)` is called when the host chooses another number of players. */
export class Lineup {
  #rows;
  #sizes;
  #size = TABLE_SIZES[0];

  constructor(bots, resized) {
    const guests = Array.from({ length: TABLE_SIZES.at(-1) - 1 }, (_, at) => guestRow(at + 1, bots));
    this.#rows = [hostRow(), ...guests];
    const button = (size) => h("button", { "aria-label": `${size} players`, click: () => resized(size) }, size);
    this.#sizes = new Map(TABLE_SIZES.map((size) => [size, button(size)]));
    this.elements = [
      h("div.sizes", { role: "group", "aria-label": "Number of players" }, [...this.#sizes.values()]),
      h("ol.lineup", {}, ...this.#rows.map(({ element }) => element)),
    ];
    this.resize(this.#size);
  }

  resize(size) {
    this.#size = size;
    for (const [each, button] of this.#sizes) button.ariaPressed = each === size;
    this.#rows.forEach(({ element }, player) => (element.hidden = player >= size));
  }

  /** Leaves only these numbers of players to choose from. */
  allow(sizes) {
    for (const [size, button] of this.#sizes) button.disabled = !sizes.includes(size);
  }

  /** The seats, as `begin` in seating.js takes them. */
  read() {
    return this.#rows.slice(0, this.#size).map((row) => row.read());
  }

  /** The field of a name that an earlier seat has too, if there is one. */
  repeatedName() {
    const names = this.read().map(({ name }) => name?.toLowerCase());
    return this.#rows.find((_, player) => names[player] && names.indexOf(names[player]) < player)?.name;
  }
}
