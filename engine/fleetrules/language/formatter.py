"""Formats a rule file for `fleetrules fmt`.

The result is parsed again, and is refused if its statements or comments differ from the original's.
"""

from typing import Any

from fleetrules.errors import FleetrulesError
from fleetrules.language.printer import Printer
from fleetrules.language.recovery import parse
from fleetrules.model import syntax
from fleetrules.spans import Source


def formatted(source: Source) -> str:
    before = parse(source)
    text = Printer(before.comments).file(before.statements)
    if _content(parse(Source(source.name, text))) != _content(before):
        raise FleetrulesError(f"formatting would change the meaning of {source.name}; it is kept")
    return text


def _content(file: syntax.File) -> tuple[Any, list[str]]:
    return _meaning(file.statements), [comment.text.rstrip() for comment in file.comments]


def _meaning(value: Any) -> Any:
    """Syntax objects without their positions."""
    if isinstance(value, syntax.Node):
        return type(value), [_meaning(field) for name, field in value if name != "span"]
    return [_meaning(item) for item in value] if isinstance(value, tuple) else value
