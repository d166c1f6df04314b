// The players' page: which screen its address stands for.
//
//   (nothing)        the list of games, or a new game if there are none
//   #new, #rules=…   a new game, under rules on offer or those of the link
//   #invite=…        an invitation
//   #game=…          a game that this browser has a seat in

import { ask } from "./api.js";
import { h, sentence } from "./dom.js";
import { homeScreen } from "./home.js";
import { invitationScreen, showNoInvitations } from "./invitation.js";
import { readLink } from "./links.js";
import { keepOverview, setShownGame } from "./overview.js";
import { HAS_SERVER } from "./place.js";
import { playScreen } from "./play.js";
import { action, attempt, dialog, setBar, showMessage, showScreen } from "./screen.js";
import { allGames, areSeatsAtRisk } from "./seats.js";
import { setupScreen } from "./setup.js";

/** @import { About } from "../fleetrules.js" */

/** @type {About | undefined} */
let about;
// It is aborted when the screen on show is left.
let visit = new AbortController();

function leaveScreen() {
  visit.abort();
  dialog("book").close();
  setBar({ title: "fleetrules" });
  showScreen("loading", h("p.quiet.loading", {}, "Loading…"));
}

function route() {
  leaveScreen();
  visit = new AbortController();
  const { signal } = visit;
  const link = readLink();
  setShownGame(link.game);
  if ("invite" in link && !HAS_SERVER) return showNoInvitations();

  async function open() {
    about ??= await ask("about");
    signal.throwIfAborted();
    const page = { about, signal };
    if (link.invite !== undefined) return invitationScreen(link.invite, page);
    if (link.game) return playScreen(link.game, page);
    return link.rules || "new" in link || !allGames().length ? setupScreen(link, page) : homeScreen(page);
  }
  const again = action("button.primary", {}, "Try again", route);
  attempt(
    open,
    ({ message }) => signal.aborted || showMessage("refused", "This cannot be opened", sentence(message), again),
  );
}

addEventListener("hashchange", route);
// A browser may keep the page for its back button. It must not keep a fleet on show with it.
addEventListener("pagehide", leaveScreen);
addEventListener("pageshow", ({ persisted }) => persisted && route());
addEventListener("beforeunload", (event) => areSeatsAtRisk() && event.preventDefault());
route();
keepOverview();
