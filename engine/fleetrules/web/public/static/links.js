// Links that carry rules or an invitation. Both stand after the `#`, which no server sees.

import { h, note, prose } from "./dom.js";
import { HAS_SERVER } from "./place.js";

/** @import { PlacedShip } from "../fleetrules.js" */
/** @import { Child } from "./dom.js" */

// As the engine's limit on a rule file.
const MOST_BYTES = 1_000_000;
const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;
const GAME_PAGE = "game.html";

/**
 * An address of one of the pages, without any password that the present one holds.
 * @type {(page: string, carried: Record<string, string>) => string}
 */
const linkTo = (page, carried) =>
  `${new URL(page, location.origin + location.pathname)}#${new URLSearchParams(carried)}`;

/** @param {string} text */
async function packed(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = Array.from(new Uint8Array(await new Response(stream).arrayBuffer()), (byte) =>
    String.fromCharCode(byte),
  );
  return btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
export const linkToRules = async (text) => linkTo("", { rules: await packed(text) });

/** @type {(id: string, invite: string) => string} */
export const linkToMatch = (id, invite) => linkTo(GAME_PAGE, { invite: `${id}.${invite}` });

/**
 * Opens a game on the players' page. With `replace`, the back button skips the screen that is left.
 * @param {string} id
 */
export const goToGame = (id, { replace = false } = {}) => location[replace ? "replace" : "assign"](`#game=${id}`);

/**
 * The players' page, ready to start a game under these rules. The host begins with the board's ships, if given.
 * @param {string} text
 * @param {{ships?: PlacedShip[]} | null} [board]
 */
export async function linkToNewGame(text, board) {
  const fleet = board?.ships && { fleet: await packed(JSON.stringify(board.ships)) };
  return `${GAME_PAGE}#${new URLSearchParams({ rules: await packed(text), ...fleet })}`;
}

/**
 * What the page's address carries.
 * @returns {Record<string, string | undefined>}
 */
export const readLink = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Leaves for the players' page if the address is an invitation, as earlier releases made them. */
export function passOnInvitation() {
  const isInvitation = "invite" in readLink();
  if (isInvitation) location.replace(GAME_PAGE + location.hash);
  return isInvitation;
}

/**
 * The text of a link's `rules` or `fleet`; null if it is damaged or too long.
 * @param {string} value
 */
export async function unpacked(value) {
  try {
    const bytes = Uint8Array.from(atob(value.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    const chunks = [];
    for (let size = 0; size <= MOST_BYTES;) {
      const { done, value: chunk } = await reader.read();
      if (done) return await new Blob(chunks).text();
      chunks.push(chunk);
      size += chunk.length;
    }
    return null;
  } catch {
    return null;
  }
}

/** What the page's address carries. It is taken out, so that a reload does not follow it again. */
export function takeLink() {
  const carried = readLink();
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  return carried;
}

/**
 * Why a link to this page may not work for others, if so.
 * @param {boolean} isLocal Whether the server listens only on loopback.
 */
export function reachWarning(isLocal) {
  if (!LOOPBACK.test(location.hostname)) return null;
  let words = `This link works only on this machine. For others, put the machine’s name or address in place of \`${location.hostname}\`.`;
  if (!HAS_SERVER) words = "This link works only on this machine. For others, put the site’s folder on a web host.";
  else if (isLocal)
    words =
      "The server can be reached only from this machine, so the link works nowhere else. For others, start it with `--host 0.0.0.0`.";
  return h("div.reach", {}, prose(words));
}

/**
 * A link in a field, with a button to copy it. `id` is the field's, and `label` what a screen reader calls it.
 * @param {string} link
 */
export function linkField(link, { id = "link", label = "Link" } = {}) {
  const field = h("input", { id, readonly: "", value: link, "aria-label": label });
  field.onfocus = () => field.select();
  const copy = async () => {
    field.select();
    // The clipboard's own interface is there only on loopback and with TLS.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
  };
  const button = h("button", { id: `copy-${id}`, "aria-describedby": id, click: copy }, "Copy");
  return h("div.link", {}, field, button);
}

/** @type {(words: Child, link: string, isLocal: boolean) => HTMLElement} */
export const linkBox = (words, link, isLocal) => note("plain", words, linkField(link), reachWarning(isLocal));
