"""Maps the editor's URIs to paths, and its open buffers to a project of editing/."""

import re
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import Workspace

from fleetrules.editing.document import Document
from fleetrules.editing.occurrences import Occurrence
from fleetrules.editing.project import Project
from fleetrules.files import with_plain_newlines
from fleetrules.lsp.positions import Positions


class Files:
    """A snapshot of the editor's open files. A new one is made after each change."""

    def __init__(self, workspace: Workspace, latest: str | None = None) -> None:
        """Of two buffers of one file, that at the address `latest` counts."""
        self._codec = workspace.position_codec
        roots = [to_fs_path(uri) for uri in workspace.folders] or [workspace.root_path]
        self._roots = [Path(root) for root in roots if root]
        buffers = sorted(workspace.text_documents.values(), key=lambda each: each.uri == latest)
        self._open = {self.path(each.uri): each for each in buffers}
        self._positions: dict[Path, Positions] = {}

    @cached_property
    def project(self) -> Project:
        # A byte-order mark that the editor passes on takes up a column there.
        texts = {path: re.sub("^\ufeff", " ", each.source) for path, each in self._open.items()}
        return Project(texts, self._roots)

    def path(self, uri: str) -> Path:
        """A buffer that has no file is taken to lie in the workspace's folder."""
        path = to_fs_path(uri) if uri.startswith("file:") else None
        return Path(path or Path(*self._roots[:1], quote(uri, safe=""))).resolve()

    def uri(self, path: Path) -> str:
        return self._open[path].uri if path in self._open else path.as_uri()

    def version(self, path: Path) -> int | None:
        return self._open[path].version if path in self._open else None

    def positions(self, path: Path) -> Positions:
        if path not in self._positions:
            text = self.project.texts.get(path) or self.project.document(path).text
            self._positions[path] = Positions(with_plain_newlines(text), self._codec)
        return self._positions[path]

    def opened(self, uri: str) -> tuple[Document, Positions]:
        path = self.path(uri)
        return self.project.document(path), self.positions(path)

    def location(self, place: Occurrence) -> types.Location:
        stretch = self.positions(place.path).range(place.start, place.end)
        return types.Location(self.uri(place.path), stretch)
