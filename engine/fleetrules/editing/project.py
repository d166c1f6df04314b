"""The rule files that an author works on. Those that are open count as they stand, saved or not."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fleetrules import limits
from fleetrules.config import nearest
from fleetrules.editing.document import Document
from fleetrules.editing.foreign import is_foreign
from fleetrules.errors import InputError
from fleetrules.files import SUFFIX
from fleetrules.language.sources import Finder, from_path, of_file, shipped_path
from fleetrules.spans import Source

_NOT_THE_AUTHORS = ("node_modules", "site-packages", "__pycache__")


@dataclass(frozen=True)
class _OpenFinder(Finder):
    """Its sources go by their whole paths, except the built-ins: see `path_named`."""

    texts: Mapping[Path, str] = field(default_factory=dict)

    def exists(self, path: Path) -> bool:
        return os.path.realpath(path) in map(str, self.texts) or super().exists(path)

    def read(self, path: Path) -> Source:
        path = path.resolve()
        return of_file(path, self.texts[path]) if path in self.texts else from_path(path)

    def files_in(self, folder: Path) -> list[Path]:
        unsaved = (p for p in self.texts if p.parent == folder.resolve() and p.suffix == SUFFIX)
        return [*super().files_in(folder), *unsaved]


def path_named(file: str) -> Path:
    """The path of the `file` of a message."""
    return shipped_path(file).resolve()


class Project:
    """A snapshot. `texts` are those of the open files, by real path."""

    def __init__(self, texts: Mapping[Path, str], roots: Sequence[Path] = ()) -> None:
        self.texts, self._roots = texts, roots
        self._documents: dict[Path, Document] = {}
        self._foreign: dict[Path, bool] = {}
        # By the file that it bears on.
        self.config_errors: dict[Path, str] = {}

    def with_texts(self, texts: Mapping[Path, str]) -> "Project":
        return Project({**self.texts, **texts}, self._roots)

    def is_foreign(self, path: Path) -> bool:
        """Whether the file is open, and is another program's."""
        if path not in self._foreign:
            self._foreign[path] = is_foreign(path, self.texts.get(path, ""))
        return self._foreign[path]

    def document(self, path: Path) -> Document:
        """Names are looked for as the config file nearest to it says. Raises InputError."""
        if path not in self._documents:
            try:
                folders = nearest(path.parent).paths
            except InputError as error:
                folders, self.config_errors[path] = (), str(error)
            finder = _OpenFinder(folders, texts=self.texts)
            self._documents[path] = Document(finder.read(path), finder)
        return self._documents[path]

    def mentioning(self, document: Document, *words: str) -> Iterator[Document]:
        """Those of its ancestors, and of the files round it, that have any of the words."""
        paths = [file.span.source.path for file in document.files if file.span.source.path]
        beside = [paths[0].parent, *document.finder.folders]
        paths += [*self.texts, *(p for f in beside for p in document.finder.files_in(f))]
        for path in dict.fromkeys(path.resolve() for path in (*paths, *self._in_roots())):
            with contextlib.suppress(InputError):
                if document.finder.exists(path):
                    other = self.document(path)
                    has_word = any(word in other.text for word in words)
                    if has_word and not is_foreign(path, other.text):
                        yield other

    def _in_roots(self) -> list[Path]:
        found = []
        walked = (step for root in self._roots for step in os.walk(root))
        for count, (folder, inner, files) in enumerate(walked):
            if count == limits.FOLDERS_SEARCHED:
                raise InputError(
                    f"the workspace is past the limit of {limits.FOLDERS_SEARCHED:,} folders; "
                    "open the one with the rule files"
                )
            inner[:] = [name for name in inner if name[0] != "." and name not in _NOT_THE_AUTHORS]
            found += [Path(folder, name) for name in files if name.endswith(SUFFIX)]
        return found
