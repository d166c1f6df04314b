// Links to this page that carry rules or an invitation. Both stand after the `#`, which no server sees.

import { h, note } from "./dom.js";

// As the server's limit on a rule file.
const MOST_BYTES = 1_000_000;
const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

const linkWith = (name, value) => `${location.origin}${location.pathname}#${name}=${value}`;

export async function linkToRules(text) {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = Array.from(new Uint8Array(await new Response(packed).arrayBuffer()), (byte) =>
    String.fromCharCode(byte),
  );
  return linkWith("rules", btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
}

export const linkToMatch = ({ id, invite }) => linkWith("invite", `${id}.${invite}`);

/** The text of a link's `rules`; null if it is damaged or too long. */
export async function unpacked(value) {
  let size = 0;
  const limited = new TransformStream({
    transform: (chunk, stream) => ((size += chunk.length) > MOST_BYTES ? stream.error() : stream.enqueue(chunk)),
  });
  try {
    const bytes = Uint8Array.from(atob(value.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limited),
    ).text();
  } catch {
    return null;
  }
}

/** What the page's address carries. It is taken out, so that a reload does not follow it again. */
export function takeLink() {
  const carried = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  return carried;
}

function reach(isLocal) {
  if (!LOOPBACK.test(location.hostname)) return null;
  const code = (text) => h("code", {}, text);
  return isLocal
    ? [
        "The server can be reached only from this machine, so the link works nowhere else. For others, start it with ",
        code("--host 0.0.0.0"),
        ".",
      ]
    : [
        "This link works only on this machine. For others, put the machine’s name or address in place of ",
        code(location.hostname),
        ".",
      ];
}

/** A link to copy. `isLocal` tells that the server listens only on loopback. */
export function linkBox(words, link, isLocal) {
  const field = h("input", { readonly: "", value: link, "aria-label": "Link", focus: () => field.select() });
  const copy = async () => {
    field.select();
    // The clipboard's own interface is there only on loopback and with TLS.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    button.textContent = copied || document.execCommand("copy") ? "Copied" : "Press Ctrl-C";
  };
  const button = h("button", { click: copy }, "Copy");
  const warning = reach(isLocal);
  return note("plain", words, h("div.link", {}, field, button), warning && h("div.reach", {}, warning));
}
