"""`Document`: the text of a rule file in an editor, and what the language can work out from it."""

from dataclasses import replace
from functools import cached_property

from fleetrules.language.recovery import read
from fleetrules.language.resolve import Analysis, Recipe, analyse
from fleetrules.language.scope import Scope
from fleetrules.language.sources import Finder
from fleetrules.model import syntax as s
from fleetrules.spans import Source, Span


class Document:
    """One version of a rule file's text. It never changes, and is analysed on first need."""

    def __init__(self, source: Source, finder: Finder) -> None:
        self.source, self.finder, self.text = source, finder, source.text

    def with_text(self, text: str) -> "Document":
        return Document(replace(self.source, text=text), self.finder)

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(Recipe((self.source,), self.finder))

    @property
    def scope(self) -> Scope:
        return self.analysis.scope

    @cached_property
    def files(self) -> list[s.File]:
        """Its own syntax tree, and then those of the files that it is laid over."""
        merged = self.analysis.merged
        return merged.files if merged else [read(self.source)[0]]

    @property
    def parents(self) -> dict[Span, s.File]:
        """The file of each entry that was found, after `extends` here or in an ancestor."""
        return self.analysis.merged.parents if self.analysis.merged else {}

    @property
    def sources(self) -> list[Source]:
        """Every file that is read for it, its own first, with the game of each house rule."""
        files = (*self.files, *self.parents.values())
        return list(dict.fromkeys(file.span.source for file in files))

    @property
    def declarations(self) -> dict[str, s.Named]:
        return self.analysis.merged.named if self.analysis.merged else {}

    @property
    def header(self) -> s.Header | None:
        return header_of(self.files[0])

    @property
    def extends(self) -> s.Extends | None:
        return next((n for n in self.files[0].statements if isinstance(n, s.Extends)), None)

    def nodes_at(self, at: int) -> list[s.Node]:
        """The nodes that hold this character, from the file inwards."""
        nodes: list[s.Node] = [self.files[0]]
        while inner := [n for n in s.children(nodes[-1]) if n.span.start <= at < n.span.end]:
            # The text of a reply has the span of its quotes, round the expressions in it.
            nodes.append(min(inner, key=lambda node: node.span.end - node.span.start))
        return nodes


def header_of(file: s.File) -> s.Header | None:
    return next((node for node in file.statements if isinstance(node, s.Header)), None)
