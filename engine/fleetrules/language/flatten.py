"""Writes a ruleset and its parents as one rule file with the same meaning, for `rules show`."""

from fleetrules.language.evaluate import spoken
from fleetrules.language.merged import Merged
from fleetrules.language.printer import Printer, quote
from fleetrules.language.scope import Scope
from fleetrules.model import syntax as s
from fleetrules.model.words import SETTINGS


def flattened(merged: Merged, scope: Scope) -> str:
    """The file's text. Params have the values that they were given, and places the final labels."""
    labels = scope.labels[None]
    rewritten = {
        span: quote(labels.describe(place))
        for span, place in scope.places.items()
        if scope.labels_at(span) != labels
    }
    rewritten |= {p.value.span: spoken(scope.params[p.name.word]) for p in merged.of(s.Param)}

    def block(word: str, *others: s.Node) -> list[s.Block]:
        given = [merged.settings[n] for n in SETTINGS.get(word, ()) if n in merged.settings]
        entries = (*given, *others)
        return [s.Block(span=merged.header.span, word=word, entries=entries)] if entries else []

    statements = [
        merged.header,
        *merged.of(s.Param),
        *merged.of(s.Region),
        *merged.of(s.Let),
        *block("board"),
        *block("fleet", *merged.of(s.Kind)),
        *block("adjacency"),
        *merged.of(s.Rule),
        *block("shots", *merged.of(s.Var), *merged.of(s.Weapon), *merged.of(s.Move), *merged.lines),
        *merged.of(s.Claim),
        *merged.tests,
    ]
    return Printer(rewritten=rewritten).file(statements)
