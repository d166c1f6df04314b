// The Play view: starting, joining and going on with matches.

import { byId, fill, h, isRepeat, note, options, plural, quiet } from "./dom.js";
import { linkBox, linkToMatch } from "./links.js";
import { violationList } from "./lists.js";
import { Live, explained } from "./live.js";
import { Match, begin, forget, join, keep, seats } from "./match.js";
import { thisTab } from "./store.js";
import { Table } from "./table.js";
import { watching } from "./watching.js";

const WHEN = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "numeric",
  second: "numeric",
});
const keyOf = ({ id, player }) => `${id}.${player}`;
const isFinished = ({ state }) => state === "over";

function title(seat) {
  const { ruleset = "A game", bot, player, begun } = seat;
  const words = `${ruleset} against ${bot ?? (player ? "your host" : "your guest")}, ${WHEN.format(begun)}`;
  return isFinished(seat) ? `${words} (finished)` : words;
}

/**
 * `about` is the server's, and `drawing` the Draw view. `show(id)` opens a view, and `hasLoaded()`
 * tells whether the latest rules are those of the editor's text.
 */
export function playView(about, drawing, show, hasLoaded) {
  const live = new Live(byId("starting"));
  const welcome = [...byId("table").children];
  let rules, match, table;

  /** The work's refusal is shown; otherwise nothing is. */
  const attempt = (work) =>
    live.run(async (ask) => {
      await work(ask);
      fill(byId("starting"));
    });

  async function sit(seat) {
    match?.leave();
    const next = (match = new Match(seat, () => match === next && render()));
    table = undefined;
    thisTab.keep("seat", keyOf(seat));
    await next.open().catch((error) => {
      if (match === next) render();
      throw error;
    });
  }

  /** The seats can be brought back for as long as the note that tells of it is on show. */
  function forgetSeats(gone) {
    const current = gone.find((seat) => keyOf(seat) === keyOf(match?.seat ?? {}));
    gone.forEach(forget);
    if (current) {
      match.leave();
      match = table = undefined;
    }
    const undo = () => {
      gone.forEach(keep);
      attempt(async () => (current ? sit(current) : render()));
    };
    const bringBack = h("button.where", { click: undo }, "Undo");
    live.stop();
    fill(byId("starting"), note("plain", `This browser has forgotten ${plural(gone.length, "game")}. `, bringBack));
    render();
  }

  function lobby() {
    const { side, seat, refusal } = match;
    const isPlaced = side.placed[side.player];
    const button = (words, click) => h("button", { click }, words);
    const choices = h(
      "div.controls",
      {},
      button("Random fleet", () => match.place()),
      button("My fleet from Draw", () => attempt(placeDrawing)),
      button("Go to Draw", () => show("draw")),
    );
    const waiting = side.joined
      ? "Your friend is here, and is placing a fleet."
      : "Waiting for your friend to open the link.";
    return [
      !side.joined &&
        seat.invite &&
        linkBox("Send this invitation to your friend. It works once.", linkToMatch(seat), about.local),
      h(
        "div",
        { id: "lobby" },
        note(
          "plain",
          "A match under ",
          h("strong", {}, `${side.ruleset}.`),
          " ",
          isPlaced ? `Your fleet is placed. ${waiting}` : "Choose your fleet to begin.",
        ),
      ),
      refusal &&
        (refusal.violations.length
          ? [quiet("That fleet is not valid:"), violationList(refusal.violations)]
          : explained(refusal)),
      !isPlaced && choices,
    ];
  }

  function render() {
    if (!match?.side) fill(byId("table"), welcome);
    else if (match.side.state === "placing") fill(byId("table"), lobby());
    else {
      if (!table) fill(byId("table"), (table = new Table(match)).elements);
      table.show();
    }
    const kept = seats();
    fill(
      byId("game"),
      kept.map((seat) => h("option", { value: keyOf(seat) }, title(seat))),
    );
    byId("game").value = match ? keyOf(match.seat) : "";
    byId("games").hidden = kept.length < (match ? 2 : 1);
    byId("forget").hidden = !match;
    byId("forget-finished").hidden = kept.filter(isFinished).length < 2;
    noteOldRules();
  }

  function noteOldRules() {
    byId("old-rules").hidden =
      !rules || !match?.side || match.side.state === "over" || match.outline.source === rules.outline.source;
  }

  async function placeDrawing(ask) {
    await match.place(await drawing.board(ask, { source: match.outline.source, outline: match.outline }));
  }

  async function start(bot) {
    if (!(await hasLoaded())) return fill(byId("starting"), note("open", "A new game needs rules that load."));
    return attempt(async (ask) => {
      await sit(await begin(ask, rules, bot));
      await (byId("own-fleet").checked ? placeDrawing(ask) : match.place());
      byId("table").scrollIntoView({ block: "nearest" });
    });
  }

  /** Returns the text of the match's rules, unless the invitation is refused. */
  async function accept(id, invite) {
    let source;
    // The link has left the address, so a reload before the game is on show goes on from this.
    thisTab.keep("invitation", { id, invite });
    await attempt(async (ask) => {
      try {
        await sit(await join(ask, id, invite));
      } catch (error) {
        if (["not_found", "request"].includes(error.kind)) thisTab.forget("invitation");
        throw error;
      }
      thisTab.forget("invitation");
      source = match.outline.source;
    });
    return source;
  }

  fill(byId("bot"), options(about.bots));
  byId("bot").value = about.bots.at(-1);
  const onClick = (id, act) => (byId(id).onclick = (event) => isRepeat(event) || act());
  onClick("new-game", () => start(byId("bot").value));
  onClick("friend", () => start());
  onClick("forget", () => forgetSeats([match.seat]));
  onClick("forget-finished", () => forgetSeats(seats().filter(isFinished)));
  byId("game").onchange = () => {
    const chosen = seats().find((seat) => keyOf(seat) === byId("game").value);
    attempt(async () => (chosen ? sit(chosen) : render()));
  };
  const last = seats().find((seat) => keyOf(seat) === thisTab.recall("seat")) ?? seats()[0];
  if (last) attempt(() => sit(last));

  return {
    update(changed) {
      rules = changed;
      noteOldRules();
    },

    setShown: (isShown) => watching.setShown(isShown),

    /** Gives the drawing to the match that waits for a fleet, or else to a new game. */
    withDrawing() {
      show("play");
      if (match?.side?.state === "placing" && !match.side.placed[match.side.player]) return attempt(placeDrawing);
      byId("own-fleet").checked = true;
      return start(byId("bot").value);
    },

    /**
     * Accepts an invitation, or without one, any that this tab has had no answer to. Returns the rules
     * for the editor, if they are new to this browser.
     */
    async join(invitation) {
      if (!invitation) {
        const unanswered = thisTab.recall("invitation");
        if (!unanswered) return undefined;
        show("play");
        return accept(unanswered.id, unanswered.invite);
      }
      const [id, invite] = invitation.split(".");
      const held = seats().filter((seat) => seat.id === id);
      show("play");
      if (held.length !== 1 || held[0].player !== 0) return accept(id, invite);
      await attempt(() => sit(held[0]));
      const both = h("button.where", { click: () => accept(id, invite) }, "Use it up, to play both sides");
      return fill(byId("starting"), note("open", "This is your own invitation. ", both));
    },
  };
}
