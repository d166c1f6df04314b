// Taking a text out of the page: into a file, or onto paper.

import { h } from "./dom.js";

// Long enough for a browser that first asks where to save.
const DOWNLOAD_MILLISECONDS = 60_000;
const STYLE = /<style>(.*?)<\/style>/gs;

/** @type {(name: string, text: string) => void} */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/**
 * Shows a page that the engine wrote in `tab`, a blank window that this page has opened, and prints it.
 *
 * That window has this page's content security policy, which runs no script of the new page and refuses
 * its `<style>` elements. A style sheet that is made here is allowed, so their rules are moved into one.
 * @param {Window} tab
 * @param {string} html
 */
export function printIn(tab, html) {
  const sheet = new tab.window.CSSStyleSheet();
  sheet.replaceSync(Array.from(html.matchAll(STYLE), ([, rules]) => rules).join("\n"));
  tab.document.write(html.replace(STYLE, ""));
  tab.document.close();
  tab.document.adoptedStyleSheets = [sheet];
  tab.print();
}
