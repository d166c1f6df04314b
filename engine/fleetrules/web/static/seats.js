// The seats that this browser holds. A seat is `{id, player, token, begun}`: a match, and who one is in it.

import { browser } from "./store.js";

const key = ({ id, player }) => `seats.${id}.${player}`;

/** In the order of play. There are several if people share this screen. */
export const seatsIn = (id) => browser.all(`seats.${id}.`).sort((a, b) => a.player - b.player);

export const keep = (seat) => browser.keep(key(seat), seat);
