"""What workers do for each route: library calls, with answers as `--json` prints them."""

import contextlib
from collections.abc import Mapping
from typing import Any

from fleetrules.api import comparing
from fleetrules.api.inputs import boards_of, only
from fleetrules.api.loading import refuse_unknown
from fleetrules.api.rules import Rules
from fleetrules.budget import Budget
from fleetrules.errors import InputError
from fleetrules.language.formatter import formatted
from fleetrules.language.sources import from_text
from fleetrules.play import shoot as shooting
from fleetrules.web import questions as q
from fleetrules.web.answers import Entry, Formatted
from fleetrules.web.offer import REQUEST_FILE, Shelf


def chosen(shelf: Shelf, choice: q.Choice, shared: Mapping[str, int] | None = None) -> Rules:
    """`shared` are params that the ruleset need not have."""
    params = {**(shared or {}), **choice.params}
    if choice.source is None:
        rules = shelf.named(choice.ruleset or "", params)
    else:
        rules = shelf.written(choice.source, params)
    refuse_unknown(choice.params, [rules])
    return rules


def _reading(shelf: Shelf, asked: q.AboutBoard) -> Rules:
    rules = chosen(shelf, asked)
    if asked.water is asked.hit is asked.missed is None:
        return rules
    return rules.with_marks(water=asked.water, hit=asked.hit, missed=asked.missed)


def catalogue(shelf: Shelf, _: q.Question) -> Any:
    entries = []
    for name in shelf.offer.files:
        try:
            description = shelf.named(name, {}).description
        except InputError as error:
            description = "does not load: " + str(error).partition("\n")[0]
        entries.append(Entry(name=name, description=description))
    return entries


def offered(shelf: Shelf, asked: q.Named) -> Any:
    rules, written = shelf.named(asked.name, {}), shelf.file(asked.name).text
    text = rules.source
    # Sent back as `source`, a file can extend no path and gets no configured params.
    with contextlib.suppress(InputError):
        if shelf.written(written, {}).source == rules.source:
            text = written
    return rules.to_json() | {"text": text}


def load(shelf: Shelf, asked: q.AboutRules) -> Any:
    return chosen(shelf, asked)


def format_(_: Shelf, asked: q.Text) -> Any:
    return Formatted(source=formatted(from_text(asked.source, REQUEST_FILE)))


def check(shelf: Shelf, asked: q.AboutBoard) -> Any:
    return _reading(shelf, asked).check(asked.board, timeout=asked.seconds)


def shoot(shelf: Shelf, asked: q.Shots) -> Any:
    # `Rules.shoot` would drop the replies that come before an ambiguous one.
    checker = _reading(shelf, asked)._checker
    board = only(boards_of(checker, asked.board), "board")
    lines = []
    try:
        for replies in shooting.shoot(checker, board, asked.cells, Budget.of(asked.seconds)):
            lines += [reply.to_json() for reply in replies]
    except shooting.AmbiguousShot as error:
        lines.append(error.to_json())
    return lines


def sample(shelf: Shelf, asked: q.Sampling) -> Any:
    rules, n, seed, unique = chosen(shelf, asked), asked.n, asked.seed, asked.unique
    if asked.breaking:
        misses = rules.near_misses(asked.breaking, n, seed, unique=unique, timeout=asked.seconds)
        return [miss.to_json() | {"uniform": False} for miss in misses]
    layouts = rules.sample(
        n,
        seed,
        given=asked.given,
        unique=unique,
        uniform=not asked.any_,
        timeout=asked.seconds,
        memory=shelf.memory,
    )
    return [layout.to_json() | {"uniform": False} for layout in layouts] if asked.any_ else layouts


def count(shelf: Shelf, asked: q.AboutLayouts) -> Any:
    rules = chosen(shelf, asked)
    return rules.count(given=asked.given, timeout=asked.seconds, memory=shelf.memory)


def heatmap(shelf: Shelf, asked: q.AboutLayouts) -> Any:
    rules = chosen(shelf, asked)
    return rules.heatmap(given=asked.given, timeout=asked.seconds, memory=shelf.memory)


def diff(shelf: Shelf, asked: q.Pair) -> Any:
    a, b = (chosen(shelf, side, asked.params) for side in (asked.a, asked.b))
    refuse_unknown(asked.params, [a, b])
    return comparing.diff(a, b, timeout=asked.seconds)


def prove(shelf: Shelf, asked: q.Claim) -> Any:
    return chosen(shelf, asked).prove(asked.expression, timeout=asked.seconds)


def lint(shelf: Shelf, asked: q.AboutRules) -> Any:
    rules = chosen(shelf, asked)
    return [f.to_json() | {"ruleset": rules.name} for f in rules.lint(timeout=asked.seconds)]


def test(shelf: Shelf, asked: q.AboutRules) -> Any:
    rules = chosen(shelf, asked)
    # The library gives each claim the whole time-out, and the request has it only once.
    each = asked.seconds / max(1, len(rules._compiled.ruleset.claims))
    return [outcome.to_json() | {"ruleset": rules.name} for outcome in rules.test(timeout=each)]
