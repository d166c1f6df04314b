"""Finds which house rules or settings cause a ruleset's mistakes, and names them in the messages.

A mistake shows at one line, which may be the game's own: `shoot again` is an error once a house
rule holds replies back. So the ruleset is loaded again with fewer entries and settings, to find
those without which the mistake goes away.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from fleetrules.language.merged import Entry
from fleetrules.language.overrides import Override
from fleetrules.spans import Diagnostic
from fleetrules.wording import listing

_Position = tuple[str, int, int]
Paths = frozenset[Path | None]
# Loads the ruleset without the entries at these paths and with only these settings, and returns its
# mistakes.
Trial = Callable[[Paths, tuple[Override, ...]], Collection[Diagnostic]]


def blamed(
    mistakes: Sequence[Diagnostic],
    lists: Sequence[Sequence[Entry]],
    settings: tuple[Override, ...],
    trial: Trial,
    apart: Callable[[Sequence[Entry]], Collection[Diagnostic]],
    name: str,
) -> Iterator[Diagnostic]:
    """The mistakes of the ruleset `name`, each with its cause at the start of its message.

    `apart` gives the mistakes that some entries have as a list of their own.
    """

    @cache
    def tried(without: Paths, keys: tuple[str, ...]) -> set[_Position]:
        kept = tuple(given for given in settings if given.key in keys)
        return set(map(_position, trial(without, kept)))

    @cache
    def own(*entries: Entry) -> set[_Position]:
        return set(map(_position, apart(entries)))

    for mistake in mistakes:
        where, without, keys = _position(mistake), Paths(), tuple(given.key for given in settings)
        for key in keys:
            if where in tried(without, fewer := tuple(other for other in keys if other != key)):
                keys = fewer
        causes = []
        for game, *rules in reversed(lists):
            # A mistake in the file that has the list is that file's own.
            if not any(mistake.file in entry.files for entry in (game, *rules)):
                continue
            for rule in rules:
                if where in tried(fewer_rules := without | {rule.source.path}, keys):
                    without = fewer_rules
            needed = [rule for rule in rules if rule.source.path not in without]
            if needed and not any(where in own(rule) for rule in needed):
                # They may fit the game, and not what the file with the list makes of it.
                causes.append(_misfit(game.name if where in own(game, *needed) else name, needed))
        given = [each for each in settings if each.key in keys]
        if given and not any(_is_at(mistake, each) for each in given):
            causes = ["with " + listing([f"`{each.span.one_line}`" for each in given])]
        yield replace(mistake, message=": ".join([*causes[:1], mistake.message]))


def _position(mistake: Diagnostic) -> _Position:
    """What identifies a mistake from one trial to the next. Its words may change with the board."""
    return mistake.file, mistake.line, mistake.column


def _misfit(game: str, rules: Sequence[Entry]) -> str:
    *others, last = (f"`{rule.name}`" for rule in rules)
    company = f" with {listing(others)}" if others else ""
    return f"{last} does not fit `{game}`{company}"


def _is_at(mistake: Diagnostic, given: Override) -> bool:
    return (mistake.file, mistake.line) == (given.span.source.name, given.span.line) and (
        given.span.text in mistake.excerpt
    )
