// The players' page: which screen its address stands for.

import { ask } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { readLink, unpacked } from "./links.js";
import { playScreen } from "./play.js";
import { keep } from "./seats.js";

async function start(rules) {
  const seat = await ask("matches", { ...(rules ? { source: await unpacked(rules) } : { ruleset: "classic" }), bot: "hunt" });
  keep({ ...seat, begun: Date.now() });
  await ask(`matches/${seat.id}/fleet`, {}, { token: seat.token, method: "PUT" });
  location.hash = `game=${seat.id}`;
}

function route() {
  const { game, rules } = readLink();
  if (game) playScreen(game);
  else fill(byId("screen"), h("button.primary", { click: () => start(rules) }, "Play bots with a random fleet"));
}

addEventListener("hashchange", route);
route();
