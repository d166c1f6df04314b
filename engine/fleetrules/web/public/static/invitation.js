// The screen that an invitation opens: who is at the table, the rules, and a button to join.

import { Refusal, isRefusal } from "./api.js";
import { briefing } from "./briefing.js";
import { h, note, prose, sentence } from "./dom.js";
import { nameField, nameIn, ownNameField } from "./lineup.js";
import { goToGame } from "./links.js";
import { gameTitle, listed, roster } from "./people.js";
import { action, card, setBar, showMessage, showScreen } from "./screen.js";
import { join, readInvitation } from "./seating.js";
import { invitationsOf, seatsIn } from "./seats.js";

/** @import { Visit } from "./screen.js" */

const REFUSED = {
  used: [
    "This invitation has been used",
    "Each link works for one person. If that was you, open it in the browser that you joined with. Otherwise ask for a new one.",
  ],
  cancelled: ["This game was cancelled", "Ask for an invitation to a new one."],
  cut: ["This link is incomplete", "Part of it was lost on the way. Copy the whole link, or ask for it again."],
  unknown: ["This invitation does not work", "The game has expired, or the link is damaged. Ask for a new one."],
};

/** @type {(heading: string, text: string) => void} */
function showRefusal(heading, text) {
  setBar({ title: "Invitation" });
  showMessage("refused", heading, prose(text), h("a.button.primary", { href: "#new" }, "Start a game of your own"));
}

/** What an invitation's link opens on a site that has no server. */
export function showNoInvitations() {
  const text =
    "This site has none, so a game stays in the browser that began it. You can play here against bots, or with people at one screen. To play by link, one of you runs `fleetrules serve`.";
  showRefusal("Invitations need a server", text);
}

/**
 * @param {string} link A match's id and an invitation to it, with a full stop between them.
 * @param {Visit} visit
 */
export async function invitationScreen(link, { signal }) {
  const [id, invite = ""] = link.split(".");
  const held = seatsIn(id);
  const enter = () => signal.aborted || goToGame(id, { replace: true });

  /**
   * A link that no longer works still leads to the game, in a browser that has a seat there.
   * @param {unknown} error
   */
  function refused(error) {
    if (signal.aborted || !isRefusal(error, "not_found", "request")) throw error;
    if (held.length) return enter();
    const cause = error.error === "request" || !id ? "cut" : error.cause;
    const [heading, text] = cause && cause !== "name" ? REFUSED[cause] : [REFUSED.unknown[0], sentence(error.message)];
    return showRefusal(heading, text);
  }

  let invitation;
  try {
    invitation = await readInvitation(id, invite);
  } catch (error) {
    return refused(error);
  }
  signal.throwIfAborted();
  const { seat, names, bots, invited, rulebook, changes } = invitation;
  if (held.some(({ player }) => player === seat)) return enter();
  // This browser has joined before, and never got the answer.
  if (!invited.includes(seat)) return join(id, invite).then(enter, refused);

  const name = held.length
    ? nameField(`lineup.${seat}.name`, { id: "name", placeholder: "Their name" })
    : ownNameField();
  const accept = () =>
    join(id, invite, nameIn(name, seat)).then(enter, (/** @type {unknown} */ error) => {
      if (error instanceof Refusal && error.cause === "name") name.focus();
      refused(error);
    });
  const joining = action(
    held.length ? "button" : "button.primary",
    { id: "join" },
    held.length ? "Play this seat here" : "Join the game",
    accept,
  );
  name.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) joining.click();
  };
  const whose = Object.values(invitationsOf(held)).includes(invite)
    ? "This is your own invitation: send the link to your friend."
    : "You already have a seat in this game, and this link is for someone else.";
  const present = names.filter((_, player) => !bots[player] && !invited.includes(player));

  setBar({ title: gameTitle(rulebook.title), rules: () => rulebook });
  return showScreen(
    "invitation",
    h(
      "div.columns",
      {},
      card(
        "people",
        held.length ? "An invitation" : `You are invited to play with ${listed(present)}`,
        held.length > 0 && note("open", `${whose} Or they can play at this screen, taking turns with you.`),
        roster(invitation, held.length ? held.map(({ player }) => player) : [seat]),
        h("label.field", {}, h("span", {}, held.length ? "Their name" : "Your name"), name),
      ),
      h("section.card", { id: "briefing", "aria-label": "These rules" }, briefing(rulebook, changes)),
    ),
    h(
      "div.footer",
      {},
      joining,
      held.length > 0 && action("button.primary", { id: "resume" }, "Go to the game", enter),
    ),
  );
}
