"""Reading and writing in the playground's editor, whose text is the element `#source`."""

import re
import time

UNDERLINED = "#source .cm-lintRange"
SUGGESTIONS = ".cm-tooltip-autocomplete"
_PATIENCE_SECONDS = 30


def with_view(page, function, argument=None):
    """Calls a JavaScript function with CodeMirror's view and the argument."""
    return page.locator("#source").evaluate(
        f"""async (element, argument) => {{
            const {{ EditorView }} = await import(new URL("static/vendor/codemirror.js", location));
            return ({function})(EditorView.findFromDOM(element), argument);
        }}""",
        argument,
    )


def source_of(page):
    """The whole text. The page's elements hold only the lines that are in sight."""
    return with_view(page, "(view) => view.state.doc.toString()")


def write_source(page, text):
    """Replaces the whole text. In Chromium that is `fill`.

    In Firefox, Playwright's `fill` changes the page's elements by itself, and leaves an empty line.
    """
    if page.context.browser.browser_type.name == "chromium":
        page.fill("#source", text)
        return
    page.focus("#source")
    with_view(
        page,
        """(view, text) => {
            view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
            view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true });
        }""",
        text,
    )


def after_cursor(page):
    return with_view(page, "({ state }) => state.sliceDoc(state.selection.main.from)")


def expect_source(page, wanted):
    """Waits until the text is `wanted`, or holds a match if that is a pattern."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        text = source_of(page)
        if wanted.search(text) if isinstance(wanted, re.Pattern) else text == wanted:
            return
        assert time.monotonic() < deadline, f"the editor has {text!r}, and not {wanted!r}"
        page.wait_for_timeout(50)


def put_cursor_before(page, part):
    """At the last place where the text has `part`."""
    with_view(
        page,
        """(view, part) => {
            const anchor = view.state.doc.toString().lastIndexOf(part);
            view.dispatch({ selection: { anchor }, scrollIntoView: true });
            view.focus();
        }""",
        part,
    )


def point_of(page, part):
    """The middle of the first character of the last `part`, as x and y in the window."""
    return with_view(
        page,
        """(view, part) => {
            const box = view.coordsForChar(view.state.doc.toString().lastIndexOf(part));
            return [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
        }""",
        part,
    )
