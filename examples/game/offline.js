// A whole game against bots, with a random fleet. The engine runs in the browser, and knows all the rules.

import { start } from "./fleetrules.js";

/** @import { Engine, HeldSeat, Outline, Side } from "./fleetrules.js" */

const RULES = "classic"; // Try "classic+salvo", "hexagonal", "advanced_mission" or "three_players+dice".

const $ = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const weapon = /** @type {HTMLSelectElement} */ ($("#weapon"));
const typed = /** @type {HTMLInputElement} */ ($("#move"));
const showError = (/** @type {Error} */ error) => ($("#error").textContent = error.message);

/** @type {(tag: string, fields: object, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, fields, ...children) {
  const made = Object.assign(document.createElement(tag), fields);
  made.append(...children);
  return made;
}

/** @type {(engine: Engine) => Promise<HeldSeat>} This tab's game, which outlasts a reload. */
async function takeSeat(engine) {
  if (!sessionStorage[RULES]) {
    const { id, token } = await engine.create_match({ ruleset: RULES, bot: "hunt" });
    await engine.place_fleet({ id, token }); // Without a `board`, the fleet is random.
    sessionStorage[RULES] = JSON.stringify({ id, token });
  }
  return JSON.parse(sessionStorage[RULES]);
}

/** @type {(outline: Outline, side: Side, choose: (move: string) => void) => void} */
function draw({ board }, { state, player, names, view, charts }, choose) {
  if (!view || !charts) return;
  const label = (/** @type {string} */ text) => element("span", {}, text);
  const row = (/** @type {Node[]} */ children) => element("div", { className: "row" }, ...children);
  /** @type {(sea: number, name: string, mark: string) => HTMLElement} */
  const cell = (sea, name, mark) => {
    // A move is written like `B4` or `bomb@B4`, with `2:` in front where one chooses whom to fire at.
    const aimed = weapon.value + name;
    const move = view.targets.includes(sea) && [`${sea}:${aimed}`, aimed].find((m) => view.legal_moves.includes(m));
    const title = `${name} ${charts.legend[mark] ?? ""}`;
    const fields = { id: `cell-${sea}-${name}`, title, ariaLabel: title, ariaDisabled: String(!move), value: mark };
    return element("button", { ...fields, onclick: () => move && choose(move) }, mark === "." ? "" : mark);
  };
  const seas = names.map((name, sea) => {
    const chart = sea === player ? charts.own : ((charts.against?.[sea] ?? charts).target ?? []);
    const cells = chart.map((marks, r) => marks.map((mark, c) => cell(sea, board.cells[r][c], mark)));
    const rows = [["", ...board.columns].map(label), ...cells.map((each, r) => [label(board.rows[r]), ...each])];
    const heading = element("h2", {}, sea === player ? "Your fleet" : name);
    return element("section", { className: board.cell_shape }, heading, ...rows.map(row));
  });
  const focused = document.activeElement?.id;
  $("#seas").replaceChildren(...seas);
  if (focused) document.getElementById(focused)?.focus();

  const outcome = view.winner === view.teams[player] ? "You win." : view.winner === null ? "A draw." : "You lose.";
  const turn = view.turn === player ? `Your move. Shots left: ${view.shots_left}.` : "The bots are moving.";
  const others = Object.keys({ ...view.ship_moves, ...view.abilities }).map(
    (name) => `“${name}” is in the list below.`,
  );
  $("#status").textContent = state === "over" ? outcome : [turn, ...view.state, ...others].join(" ");
  $("#legend").textContent = Object.entries(charts.legend)
    .map(([mark, words]) => `“${mark}” ${words}`)
    .join(", ");
  $("#moves").replaceChildren(...view.legal_moves.map((move) => new Option(move)));
  $("#log").textContent = view.log.map(({ text }) => text).join("\n");
  $("#log").scrollTop = $("#log").scrollHeight;
}

/** @type {(outline: Outline, side: Side) => Promise<string>} Shows the game, and waits for the player's move. */
const nextMove = (outline, side) =>
  new Promise((choose) => {
    draw(outline, side, choose);
    weapon.onchange = () => draw(outline, side, choose);
    $("#typed").onsubmit = (event) => {
      event.preventDefault();
      choose(typed.value);
      typed.value = "";
    };
  });

async function play() {
  const engine = await start({
    onProgress({ stage, loaded, total }) {
      $("#status").textContent = stage === "ready" ? "" : `Loading the engine: ${Math.floor((100 * loaded) / total)}%`;
    },
  });
  const seat = await takeSeat(engine);
  const outline = await engine.match_rules(seat);
  weapon.append(...outline.shots.weapons.map(({ name }) => new Option(name, `${name}@`)));
  $("main").hidden = false;
  for (;;) {
    const side = await engine.read_match(seat);
    const choosing = nextMove(outline, side);
    if (side.state === "over") return;
    if (side.view?.turn === side.player) {
      const move = await choosing;
      $("#error").textContent = "";
      await engine.make_move({ ...seat, move, after: side.moves }).catch(showError);
    } else await engine.read_match({ ...seat, since: side.step }); // This waits for news.
  }
}

$("#again").onclick = () => {
  sessionStorage.removeItem(RULES);
  location.reload();
};
play().catch(showError);
