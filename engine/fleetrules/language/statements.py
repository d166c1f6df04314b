"""Checks the statements of one file, as far as that can be done without its parents.

It finds a missing header, reserved names, unknown settings, and anything that is given twice.
"""

from fleetrules.errors import RuleError
from fleetrules.language.merged import Subject, subject_of
from fleetrules.language.scope import Scope
from fleetrules.language.syntax_errors import NO_HEADER
from fleetrules.model import syntax as s
from fleetrules.model.words import BUILT_IN_RULES, RESERVED, SETTINGS
from fleetrules.spans import Diagnostic, Span
from fleetrules.wording import choices

# Other words that parse as settings if they are given a colon: what each is, and an example.
_OPTIONS = {
    "uses": ("an option", "uses 2"),
    "aim": ("an option", "aim edge"),
    "range": ("a move's option", "range 2"),
    "roll": ("an action", "on turn: roll die in 1..6"),
    "repair": ("an action", "on mend: repair own"),
    "ability": ("the word itself", "ability mend: uses 2"),
}


def header_of(file: s.File, scope: Scope) -> s.Header:
    """The file's header. One that is missing is reported, and another stands in for it."""
    first = file.statements[0] if file.statements else None
    if isinstance(first, s.Header):
        return first
    span = first.span if first else Span(file.span.source, 0, 0)
    if not isinstance(first, s.Broken):
        scope.report(Diagnostic.at(span, NO_HEADER))
    scope.doubts.statements.add("ruleset")
    return s.Header(span=span, name=s.Name(span=span, word=""), text=None)


def statements_of(file: s.File, scope: Scope) -> tuple[s.Node, ...]:
    """The file's statements, each block followed by its entries.

    One with a mistake is reported, and a `Broken` node takes its place.
    """
    found: list[s.Node] = []
    seen: dict[Subject, s.Name] = {}
    for statement in file.statements:
        block, entries = "", [statement]
        if isinstance(statement, s.Block):
            block, entries = statement.word, list(statement.entries)
            found.append(statement)
        for node in entries:
            try:
                _check(node, block, seen)
                found.append(node)
            except RuleError as error:
                scope.report(*error.diagnostics)
                names = [node.name.word] if isinstance(node, s.Named) else []
                doubted = frozenset(filter(None, [block]))
                found.append(s.Broken(span=node.span, names=frozenset(names), statements=doubted))
    return tuple(found)


def _check(node: s.Node, block: str, seen: dict[Subject, s.Name]) -> None:
    match node:
        case s.Header(name=name) if seen.setdefault(("header", ""), name) is not name:
            raise RuleError.at(node.span, "a file holds only one `ruleset`")
        case s.Named(name=name) if name.word in RESERVED or name.word in BUILT_IN_RULES:
            message = f"`{name.word}` is a reserved word of the language"
            raise RuleError.at(name.span, message, "choose another name")
        case s.Setting(name=name) if name.word not in SETTINGS[block]:
            homes = [f"it belongs in `{b}`" for b in SETTINGS if name.word in SETTINGS[b]]
            hint = homes[0] if homes else choices(name.word, SETTINGS[block])
            if name.word in _OPTIONS:
                what, example = _OPTIONS[name.word]
                hint = f"{what} has no colon, as in `{example}`"
            raise RuleError.at(name.span, f"`{block}` has no setting `{name.word}`", hint)
        case s.Named(name=name) | s.Setting(name=name) if subject := subject_of(node):
            if (earlier := seen.setdefault(subject, name)) is not name:
                message = f"`{name.word}` is given twice"
                if earlier.word != name.word:
                    message = "give `touch` or `gap`, not both"
                hint = f"`{earlier.word}` is on line {earlier.span.line} too"
                raise RuleError.at(name.span, message, hint)
