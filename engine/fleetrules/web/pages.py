"""Serves the playground, the players' page, and the manual rendered as HTML."""

import re
from functools import cache
from html import escape
from pathlib import Path

from fastapi import FastAPI, Response
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors.index import anchors_plugin
from starlette.exceptions import HTTPException

from fleetrules.files import data_folder

_STATIC = Path(__file__).with_name("static")
# The system's own table of types is not to be trusted with modules.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".rules": "text/plain",
}
_COMMENT = re.compile(r"^<!--.*-->\n", re.MULTILINE)
# The manual's pictures, and the files outside it, are not served.
_LINK_OUTSIDE = re.compile(r"!\[[^]]*\]\([^)]*\)|\[([^]]*)\]\(\.\./[^)]*\)")


def add_pages(app: FastAPI) -> None:
    """Adds the routes. The files are listed here, so no request's text ever becomes a path."""
    files = {
        path.name: (path.read_bytes(), _TYPES[path.suffix])
        for path in _STATIC.iterdir()
        if path.suffix in _TYPES
    }

    @app.api_route("/static/{name}", methods=["GET", "HEAD"], include_in_schema=False)
    async def static(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        content, media_type = files[name]
        return Response(content, media_type=media_type)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return await static("index.html")

    @app.api_route("/game.html", methods=["GET", "HEAD"], include_in_schema=False)
    async def game_page() -> Response:
        return await static("game.html")

    pages = {path.name: path for path in data_folder("docs").glob("*.md")}

    @app.get("/manual/{name}", include_in_schema=False)
    def manual(name: str) -> Response:
        if name not in pages:
            raise HTTPException(404)
        return Response(_rendered(pages[name]), media_type="text/html")


@cache
def _rendered(page: Path) -> str:
    text = _LINK_OUTSIDE.sub(r"\1", _COMMENT.sub("", page.read_text(encoding="utf-8")))
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    body = markdown.use(anchors_plugin, max_level=3).render(text)
    title = escape(text.partition("\n")[0].lstrip("# "))
    return (_STATIC / "manual.template").read_text(encoding="utf-8").format(title=title, body=body)
