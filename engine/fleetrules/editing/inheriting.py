"""Finds what a use of the word `inherited` stands for, for hover and for go to definition."""

from fleetrules.editing.document import Document
from fleetrules.editing.glossary import Note, described
from fleetrules.editing.tokens import Token
from fleetrules.language.inherited import WORD
from fleetrules.language.printer import Printer
from fleetrules.model import syntax as s
from fleetrules.model.line_order import tried
from fleetrules.model.ruleset import OnLine
from fleetrules.model.words import EVENTS
from fleetrules.proofs.shot_settings import line_written_out
from fleetrules.spans import Span


def is_the_word(token: Token) -> bool:
    return token.role == "keyword" and token.span.text == WORD


def origin(document: Document, use: Span) -> Span | None:
    """Where the thing that it stands for is written. It is None for the default of a setting."""
    found = _replaced(document, use) or next(iter(_next_lines(document, use) or ()), None)
    is_in_a_file = found and found.span.source in document.sources
    return found.span if found and is_in_a_file else None


def explained(document: Document, use: Span) -> list[Note]:
    """Notes on what this use stands for, if that is known, and on what the word means there."""
    as_setting, as_shape, as_count, as_action = described("keyword", WORD)
    replaced, merged = _replaced(document, use), document.analysis.merged
    match _owner(document, use):
        case s.Setting() if isinstance(replaced, s.Expr):
            what = "inherited value" if origin(document, use) else "default"
            return [Note(code=Printer().expression(replaced), text=f"The {what}."), as_setting]
        case s.Setting():
            return [as_setting]
        case s.Kind() if isinstance(replaced, s.Expr):
            return [
                Note(code=Printer().expression(replaced), text="The inherited count."),
                as_count,
            ]
        case s.Kind() if replaced:
            return [Note(code=Printer().line(replaced), text="The inherited kind."), as_shape]
        case s.Kind() as kind if merged and kind in merged.passed_over:
            return [Note(text="No such kind is inherited, so this line is passed over."), as_shape]
        case s.Kind():
            return [as_shape]
        case s.On() if (lines := _next_lines(document, use)) is not None:
            code = "\n".join(line_written_out(line.event, line) for line in lines)
            text = "It runs the first of these that applies." if lines[1:] else "It runs this line."
            return [Note(code=code, text=text if lines else "No later line applies."), as_action]
        case s.On():
            return [as_action]
    return [as_setting, as_shape, as_count, as_action]


def _owner(document: Document, use: Span) -> s.Node | None:
    nodes = document.nodes_at(use.start)
    return next((node for node in nodes if isinstance(node, s.Setting | s.Kind | s.On)), None)


def _replaced(document: Document, use: Span) -> s.Node | None:
    merged = document.analysis.merged
    return merged.inherited.get(use) if merged else None


def _next_lines(document: Document, use: Span) -> list[OnLine] | None:
    """The lines that `inherited` may run as an action. They are known only if the file loads."""
    owner, ruleset = _owner(document, use), document.analysis.ruleset
    if not (ruleset and isinstance(owner, s.On)):
        return None
    event, lines = owner.event.word, ruleset.shots.lines
    end = [line.span for line in lines].index(owner.span) + 1
    later = (*(line for line in lines[:end] if line.event != event), *lines[end:])
    shots = ruleset.shots.model_copy(update={"lines": later})
    written = {line.span for line in later}
    plain = tried(shots, event, is_use=event not in EVENTS).plain
    return [line for line in plain if line.span in written]
