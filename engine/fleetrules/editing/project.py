"""`Project`: the rule files that an author works on, with unsaved text for those that are open."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fleetrules import limits
from fleetrules.config import Config, nearest
from fleetrules.editing.document import Document
from fleetrules.editing.foreign import is_foreign
from fleetrules.errors import InputError
from fleetrules.files import SUFFIX
from fleetrules.language.pieces import lexemes
from fleetrules.language.printer import quote
from fleetrules.language.sources import Finder, from_path, of_file, shipped_path
from fleetrules.spans import Source

_NOT_THE_AUTHORS = ("node_modules", "site-packages", "__pycache__")


@dataclass(frozen=True)
class _OpenFinder(Finder):
    """A finder that takes the text of open files from the editor, and not from the disk.

    Its sources are named by their whole paths, except the built-ins: see `path_named`.
    """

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
    """The resolved path of the file that a source or a message names."""
    return shipped_path(file).resolve()


def is_shipped(path: Path) -> bool:
    """Whether it is the file of a built-in ruleset or of a house rule that comes with them."""
    return path_named(path.name) == path


def has_list(text: str) -> bool:
    """Whether an `extends` in the text has a comma after its first entry."""
    words = [lexeme.text for lexeme in lexemes(text)] if "extends" in text else []
    return ("extends", ",") in zip(words, words[2:], strict=False)


class Project:
    """A snapshot of an editor's workspace, which gives a `Document` for each rule file.

    `texts` are those of the open files, by real path. `roots` are the workspace's folders.
    """

    def __init__(self, texts: Mapping[Path, str], roots: Sequence[Path] = ()) -> None:
        self.texts, self._roots = texts, roots
        self._documents: dict[Path, Document] = {}
        self._foreign: dict[Path, bool] = {}
        # For each rule file whose config file could not be read, the error.
        self.config_errors: dict[Path, str] = {}

    def with_texts(self, texts: Mapping[Path, str]) -> "Project":
        return Project({**self.texts, **texts}, self._roots)

    def is_foreign(self, path: Path) -> bool:
        """Whether the file is open, and is another program's."""
        if path not in self._foreign:
            self._foreign[path] = is_foreign(path, self.texts.get(path, ""))
        return self._foreign[path]

    def document(self, path: Path) -> Document:
        """The document for a file, which finds its parents as the nearest config file says.

        It raises InputError if the file cannot be read.
        """
        if path not in self._documents:
            try:
                folders = nearest(path.parent).paths
            except InputError as error:
                folders, self.config_errors[path] = (), str(error)
            finder = _OpenFinder(folders, texts=self.texts)
            self._documents[path] = Document(finder.read(path), finder)
        return self._documents[path]

    def mentioning(self, document: Document, *words: str) -> Iterator[Document]:
        """The documents that have any of the words: its own, its ancestors and those round it.

        A list joins the names of its entries without writing them, so each list is given too, the
        config file's included, and its entries are searched wherever they lie.
        """
        paths = [source.path for source in document.sources if source.path]
        beside = [paths[0].parent, *document.finder.folders]
        paths += [*self.texts, *(p for f in beside for p in document.finder.files_in(f))]
        paths += self._in_roots()
        if chosen := self._chosen(paths[0].parent):
            paths += [source.path for source in chosen.sources[1:] if source.path]
            yield chosen
        seen = set()
        # `paths` grows as lists are found.
        for path in map(Path.resolve, paths):
            if path in seen or not document.finder.exists(path):
                continue
            seen.add(path)
            with contextlib.suppress(InputError):
                other = self.document(path)
                is_list = has_list(other.text)
                has_word = any(word in other.text for word in words)
                if (is_list or has_word) and not is_foreign(path, other.text):
                    if is_list:
                        paths += [source.path for source in other.sources if source.path]
                    yield other

    def _chosen(self, folder: Path) -> Document | None:
        """The list that the nearest config file chooses, as a rule file in that file's place."""
        config = Config()
        with contextlib.suppress(InputError):
            config = nearest(folder)
        if not (config.file and isinstance(config.ruleset, tuple)):
            return None
        finder, file = _OpenFinder(config.paths, texts=self.texts), config.file.resolve()
        paths = (x if isinstance(x, Path) else finder.locate(x) for x in config.ruleset)
        entries = ", ".join(quote(path.resolve().as_posix()) for path in paths if path)
        return Document(Source(str(file), f"ruleset chosen extends {entries}", file), finder)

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
