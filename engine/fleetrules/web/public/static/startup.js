// Starts the engine for both pages. With no server that takes seconds, so it shows the progress, and any failure.

import { Refusal, start } from "../fleetrules.js";
import { byId, fill, h, note, prose, sentence } from "./dom.js";
import { HAS_SERVER } from "./place.js";

/** @import { Engine, Progress } from "../fleetrules.js" */

/** @type {Promise<Engine> | undefined} */
let starting;

/**
 * The engine, which is started when it is first needed. If that fails, the page says so here and nowhere else: the
 * promise then stays pending.
 */
export const engine = () => (starting ??= HAS_SERVER ? start({ server: "." }) : startInBrowser());

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/** @param {Progress} progress */
const amount = ({ stage, loaded, total }) =>
  stage === "download" && total > 0 ? `${megabytes(loaded)} of ${megabytes(total)} MB` : "";

/** Shows a progress bar, and returns the function that moves it on. */
function progressBar() {
  const words = h("span", { id: "startup-stage", role: "status" }, "Downloading the engine…");
  const figures = h("span.quiet");
  const bar = h("progress", { "aria-labelledby": "startup-stage" });
  const why = h("p.quiet", {}, "It runs in your browser, so there is nothing to install.");
  fill(byId("startup"), h("div.card", {}, h("p", {}, words, figures), bar, why));

  return (/** @type {Progress} */ progress) => {
    fill(figures, amount(progress));
    if (progress.stage === "download") {
      if (progress.total > 0) bar.value = progress.loaded / progress.total;
    } else {
      fill(words, "Starting the engine…");
      // A bar without a value shows that there is work of an unknown length.
      bar.removeAttribute("value");
    }
  };
}

/**
 * Tells of what the first search downloads. The line lies over the page, so that nothing moves under a finger.
 * @param {Progress} progress
 */
function showLaterDownload(progress) {
  const isDownloading = progress.stage === "download" && progress.loaded < progress.total;
  fill(byId("startup"), isDownloading && h("p.later", {}, `Downloading more of the engine: ${amount(progress)}`));
}

/** @param {unknown} error */
function showFailure(error) {
  const isUnsupported = error instanceof Refusal ? error.error === "unsupported" : error instanceof SyntaxError;
  // The only other failure is a file that does not arrive: the module says `offline`, and `import` a TypeError.
  const [heading, advice] = isUnsupported
    ? ["This browser cannot run the engine.", "Open this page in a current Chrome, Edge, Firefox or Safari."]
    : ["The engine could not be downloaded.", "Check your connection."];
  const message = error instanceof Error ? error.message : String(error);
  const cause = prose(sentence(message.replace(/^this browser cannot run the engine: /, "")).replace(/\.?$/, "."));
  // A browser remembers that a module has failed to load, so only a reload is sure to try anew.
  const again = h("button.primary", { click: () => location.reload() }, "Try again");
  const words = [h("strong", {}, heading), " ", advice, h("p.quiet", {}, cause), again];
  fill(byId("startup"), h("div", { role: "alert" }, note("bad", words)));
}

/** @returns {Promise<Engine>} */
async function startInBrowser() {
  let show = progressBar();
  try {
    const started = await start({ onProgress: (progress) => show(progress) });
    show = showLaterDownload;
    fill(byId("startup"));
    return started;
  } catch (error) {
    show = () => {};
    showFailure(error);
    return new Promise(() => {});
  }
}
