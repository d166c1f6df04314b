// A game that this browser has a seat in.

import { byId } from "./dom.js";
import { Match } from "./match.js";
import { seatsIn } from "./seats.js";
import { Table } from "./table.js";

export async function playScreen(id) {
  let table;
  const match = new Match(seatsIn(id)[0], () => {
    table ??= new Table(byId("screen"), match.outline, match);
    if (match.side.view) table.show(match.side);
  });
  await match.open();
}
