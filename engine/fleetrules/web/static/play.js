// The Play view. The server referees; the page only keeps the position between moves.

import { Live } from "./api.js";
import { Board, hulls } from "./board.js";
import { byId, fill, h, note, plural } from "./dom.js";

// By the meanings in the server's legend.
const LOOKS = {
  ship: { ship: "#" },
  hit: { ship: "#", classes: ["hit"], text: "✕" },
  miss: { classes: ["miss"], text: "●" },
  "shot, result unknown": { classes: ["unsure"], text: "?" },
  "seen water": { classes: ["seen"], text: "~" },
  land: { classes: ["land"] },
};
const ENDINGS = { won: ["good", "You win!"], lost: ["bad", "The bot wins."], drawn: ["plain", "It is a draw."] };

function told({ moves, replies }) {
  if (moves.length === 1 && replies.length === 1 && replies[0].cell === moves[0]) return `${moves[0]}: ${replies[0].say}`;
  return `${moves.join(" ")}: ${replies.map(({ cell, say }) => (cell ? `${cell} ${say}` : say)).join(", ")}`;
}

function status({ result, shots_left: left, log, pending }) {
  const [tone, words] = ENDINGS[result] ?? ["plain", `Your turn: ${plural(left, "shot")}.`];
  const mine = log.findLastIndex(({ by }) => by === "you");
  const theirs = log.slice(mine + 1).map(told).join("; ");
  const news = pending.length ? `Awaiting replies to ${pending.join(" ")}` : mine < 0 ? "Choose a cell in their waters." : told(log[mine]);
  return note(tone, h("strong", {}, words), " ", news, theirs && h("div.quiet", {}, `The bot shot ${theirs}`));
}

function legend(meanings) {
  return meanings.map((meaning) => {
    const { ship, classes = [], text } = LOOKS[meaning];
    return h("span", {}, h(["span", "cell", ...(ship ? ["ship"] : []), ...classes].join("."), { "aria-hidden": true }, text), meaning);
  });
}

export function playView(bots, drawing) {
  const live = new Live(byId("game-status"));
  const weapon = byId("weapon");
  let rules, game;
  fill(byId("bot"), bots.map((name) => h("option", { value: name }, name)));
  byId("bot").value = bots.at(-1);

  function show(table) {
    game.table = table;
    const look = (mark, unmarked) => ({ ...LOOKS[table.legend[mark]], meaning: table.legend[mark] ?? unmarked });
    const { outline } = game.rules;
    const [mine, theirs] = [hulls(outline, table.position.fleets[0]), hulls(outline, table.bot_fleet)];
    game.own.paint((r, c) => ({ ...look(table.own[r][c], "water"), ...mine(r, c) }));
    game.target.paint((r, c) => {
      const [mark, hull] = [table.target[r][c], theirs(r, c)];
      if (mark === "." && hull) return { ...hull, classes: ["ghost"], meaning: "ship, not found" };
      return { ...look(mark, "not shot"), kind: hull?.kind };
    });
    const [chosen, armed] = [weapon.value, Object.entries(table.weapons)];
    const options = armed.map(([name, uses]) => h("option", { value: name }, uses === null ? name : `${name} (${uses} left)`));
    fill(weapon, h("option", { value: "" }, "Plain shot"), options);
    weapon.value = Object.hasOwn(table.weapons, chosen) ? chosen : "";
    weapon.hidden = !armed.length;
    const used = new Set([...table.own.flat(), ...table.target.flat(), "X", "o"]);
    byId("legend").className = `legend ${outline.board.cell_shape}`;
    fill(byId("legend"), legend(Object.keys(table.legend).filter((mark) => used.has(mark)).map((mark) => table.legend[mark])));
    fill(byId("log"), table.log.map((turn) => h(`li.${turn.by}`, {}, h("strong", {}, turn.by === "you" ? "You" : "Bot"), " ", told(turn))).reverse());
    fill(byId("game-status"), status(table));
    byId("table").hidden = false;
    noteOldRules();
  }

  function noteOldRules() {
    byId("old-rules").hidden = !game || Boolean(game.table.result) || game.rules.outline.source === rules.outline.source;
  }

  function fire(r, c) {
    // A second click must not call off the move that is on its way.
    if (game.table.result || live.busy) return;
    const { source, outline } = game.rules;
    const move = (weapon.value && `${weapon.value}@`) + outline.board.cells[r][c];
    live.run(async (ask) => show(await ask("move", { source, position: game.table.position, move })));
  }

  byId("new-game").onclick = () =>
    rules && live.run(async (ask) => {
      const [begun, shape] = [rules, rules.outline.board];
      const board = byId("own-fleet").checked ? drawing.rows(shape) : null;
      const table = await ask("game", { source: begun.source, bot: byId("bot").value, board });
      game = { rules: begun, own: new Board(shape, "Your fleet"), target: new Board(shape, "Their waters").listen(fire) };
      fill(byId("own"), game.own.element);
      fill(byId("target"), game.target.element);
      show(table);
    });

  return {
    update(changed) {
      rules = changed;
      noteOldRules();
    },
  };
}
