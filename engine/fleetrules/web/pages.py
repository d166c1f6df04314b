"""The files that a browser can ask for: the pages, the JavaScript module and the manual.

The server sends them, and `fleetrules site` writes them to a folder. All but the manual and the
list of routes are in `public/`, laid out as their addresses are.
"""

import json
import re
from collections.abc import Callable
from functools import cache, partial
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors.index import anchors_plugin

from fleetrules.files import data_folder
from fleetrules.web.routes import ROUTES

PUBLIC = Path(__file__).with_name("public")
# The system's own table of types is not to be trusted with modules.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".rules": "text/plain",
    ".svg": "image/svg+xml",
    ".ts": "text/plain",
    ".txt": "text/plain",
}
_COMMENT = re.compile(r"^<!--.*-->\n", re.MULTILINE)
# Files outside the manual are not served.
_LINK_OUTSIDE = re.compile(r"\[([^]]*)\]\(\.\./[^)]*\)")
_LINK_TO_PAGE = re.compile(r'href="([\w-]+)\.md\b')


def public_files() -> dict[str, Callable[[], bytes]]:
    """For each relative address, the function that gives its content."""
    files: dict[str, Callable[[], bytes]] = {
        path.relative_to(PUBLIC).as_posix(): path.read_bytes
        for path in PUBLIC.rglob("*")
        # Types are for our own checks, all but those of the module.
        if path.suffix in MEDIA_TYPES and (path.suffix != ".ts" or path.parent == PUBLIC)
    }
    files["runtime/routes.js"] = _routes
    manual = data_folder("docs")
    for picture in manual.glob("*.png"):
        files[f"manual/{picture.name}"] = picture.read_bytes
    for page in manual.glob("*.md"):
        files[f"manual/{page.stem}.html"] = partial(_rendered, page)
    return files


def _routes() -> bytes:
    """The module from which fleetrules.js makes its methods."""
    fields = "method", "path", "key", "heavy", "needs_token", "is_about_matches"
    table = {route.name: {field: getattr(route, field) for field in fields} for route in ROUTES}
    return f"export const ROUTES = {json.dumps(table)};\n".encode()


@cache
def _rendered(page: Path) -> bytes:
    text = _LINK_OUTSIDE.sub(r"\1", _COMMENT.sub("", page.read_text(encoding="utf-8")))
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    body = markdown.use(anchors_plugin, max_level=4).render(text)
    title = escape(text.partition("\n")[0].lstrip("# "))
    template = Path(__file__).with_name("manual.template").read_text(encoding="utf-8")
    return template.format(title=title, body=_LINK_TO_PAGE.sub(r'href="\1.html', body)).encode()
