"""Makes one rule file that means the same as a ruleset and its parents, for `rules show`."""

from fleetrules.language.evaluate import spoken
from fleetrules.language.merged import Merged
from fleetrules.language.printer import quote
from fleetrules.language.scope import Scope
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import FlatFile
from fleetrules.model.words import SETTINGS


def flattened(merged: Merged, scope: Scope) -> FlatFile:
    """The file's syntax. Params have the values that they were given, places the final labels."""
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

    tools = (*merged.of(s.Weapon), *merged.of(s.Move), *merged.of(s.Ability))
    statements = [
        merged.header,
        *merged.of(s.Param),
        *merged.of(s.Region),
        *merged.of(s.Let),
        *block("board"),
        *block("fleet", *merged.of(s.Kind)),
        *block("adjacency"),
        *merged.of(s.Rule),
        *block("shots", *merged.of(s.Var), *tools, *merged.lines),
        *merged.of(s.Claim),
        *merged.tests,
    ]
    return FlatFile(tuple(statements), rewritten)
