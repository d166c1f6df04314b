// Says why a page stays empty if its modules cannot run. This is no module, and keeps to the syntax of old browsers.

(function () {
  var TOO_OLD = "This browser is too old for this page. Open it in a current Chrome, Edge, Firefox or Safari.";
  var FROM_DISK =
    "A browser does not run this page from a file on the disk. Put its folder on any web host. To try it here, " +
    "run “python -m http.server” in the folder, and open http://localhost:8000/.";
  var NOT_LOADED = "A part of this page could not be downloaded. Check your connection.";

  /** @type {{words: string, mayPass: boolean} | undefined} The first fault that was found. */
  var fault;

  /** @param {ErrorEvent} event */
  function noticeError(event) {
    if (event.target instanceof HTMLScriptElement) fault = fault || { words: NOT_LOADED, mayPass: true };
    else if (/SyntaxError/.test(event.error ? event.error.name : event.message))
      fault = fault || { words: TOO_OLD, mayPass: false };
  }

  function showFault() {
    removeEventListener("error", noticeError, true);
    if (!fault) return;
    var note = document.createElement("div");
    note.className = "note bad fatal";
    note.setAttribute("role", "alert");
    var text = note.appendChild(document.createElement("div"));
    text.appendChild(document.createElement("p")).textContent = fault.words;
    if (fault.mayPass) {
      var again = text.appendChild(document.createElement("button"));
      again.className = "primary";
      again.textContent = "Try again";
      again.onclick = function () {
        location.reload();
      };
    }
    document.body.textContent = "";
    document.body.appendChild(note);
  }

  if (location.protocol === "file:") fault = { words: FROM_DISK, mayPass: false };
  // Of the functions that the modules call, these came last to most browsers.
  else if (!window.AbortSignal || !AbortSignal.any || !URL.canParse) fault = { words: TOO_OLD, mayPass: false };
  // A script's failure to load does not bubble, so it is caught on its way down.
  addEventListener("error", noticeError, true);
  // By then the page's modules have run, or have failed to.
  document.addEventListener("DOMContentLoaded", showFault);
})();
