"""The job of each API route: a call of the library in a worker, answered as `--json` prints it."""

import contextlib
import io
import warnings
from typing import Any

import fleetrules
from fleetrules import AmbiguousShot, InputError, NotUniformWarning, Rules, format_rules
from fleetrules.budget import Budget
from fleetrules.web import questions as q
from fleetrules.web.answers import Entry, Formatted
from fleetrules.web.offer import REQUEST_FILE, Offer
from fleetrules.wording import player_needed


def _for_player(offer: Offer, asked: q.AboutFleet) -> Rules:
    """The rules for a question about boards, which needs `player` if the fleets differ."""
    rules = offer.chosen(asked)
    if asked.player is not None:
        return rules.for_player(asked.player)
    if rules.fleets_differ:
        raise InputError(player_needed(rules.name, rules.players, "the field `player`"))
    return rules


def _reading(offer: Offer, asked: q.AboutBoard, ship: str | None = None) -> Rules:
    rules = _for_player(offer, asked)
    if asked.water is asked.hit is asked.missed is ship is None:
        return rules
    return rules.with_marks(water=asked.water, hit=asked.hit, missed=asked.missed, ship=ship)


def catalogue(offer: Offer, _: q.Question) -> Any:
    entries, house_rules = [], offer.shelf.house_rules
    for name in offer.shelf.names:
        try:
            description = offer.shelf.load(name).description
        except InputError as error:
            description = "does not load: " + str(error).partition("\n")[0]
        entries.append(Entry(name=name, description=description, house_rule=name in house_rules))
    return entries


def offered(offer: Offer, asked: q.Named) -> Any:
    shelf, name = offer.shelf, asked.name
    offer.refuse_unknown(name)
    rules, written = shelf.load(name), shelf.text(name)
    text, has_settings = rules.source, True
    # Sent back as `source`, a file can extend no path and gets nothing from the config.
    with contextlib.suppress(InputError):
        # A text that extends the file lacks its claims and tests, which come last.
        if rules.source.startswith(shelf.loads(written).source):
            text = written
    # A list may load only because a setting decides a clash.
    with contextlib.suppress(InputError):
        has_settings = shelf.load(name, with_settings=False).source != rules.source
    return rules.to_json() | {"text": text, "has_settings": has_settings}


def load(offer: Offer, asked: q.AboutFleet) -> Any:
    rules = offer.chosen(asked)
    return rules if asked.player is None else rules.for_player(asked.player)


def describe(offer: Offer, asked: q.Describing) -> Any:
    rules = load(offer, asked)
    text = rules.describe(asked.format, asked.changes)
    return rules.rulebook(asked.changes).to_json() | {"format": asked.format, "text": text}


def options(offer: Offer, asked: q.AboutRules) -> Any:
    return offer.chosen(asked).options(timeout=asked.seconds)


def format_(_: Offer, asked: q.Text) -> Any:
    return Formatted(source=format_rules(asked.source, file=REQUEST_FILE))


def complete(offer: Offer, asked: q.InText) -> Any:
    return offer.shelf.completions(asked.source, asked.at)


def hover(offer: Offer, asked: q.InText) -> Any:
    return offer.shelf.hover(asked.source, asked.at)


def check(offer: Offer, asked: q.Checking) -> Any:
    rules = _reading(offer, asked, asked.ship)
    return rules.check(asked.board, partial=asked.partial, timeout=asked.seconds)


def spots(offer: Offer, asked: q.Spotting) -> Any:
    return _for_player(offer, asked).spots(asked.kind, given=asked.given, timeout=asked.seconds)


def shoot(offer: Offer, asked: q.Shots) -> Any:
    rules, lines = _reading(offer, asked), []
    try:
        for reply in rules.replies(
            asked.board, *asked.cells, own=asked.own, seed=asked.seed, timeout=asked.seconds
        ):
            lines.append(reply.to_json())
    except AmbiguousShot as error:
        lines.append(error.to_json())
    return lines


def sample(offer: Offer, asked: q.Sampling) -> Any:
    rules, n, seed, unique = _for_player(offer, asked), asked.n, asked.seed, asked.unique
    marking = rules.marking(ship=asked.ship, water=asked.water, labels=asked.labels)
    if asked.breaking:
        misses = rules.near_misses(
            asked.breaking, n, seed, unique=unique, marking=marking, timeout=asked.seconds
        )
        return [miss.to_json() | {"uniform": False} for miss in misses]
    layouts = rules.samples(
        n,
        seed,
        given=asked.given,
        unique=unique,
        uniform=True if asked.exact else False if asked.any_ else None,
        timeout=asked.seconds,
        memory=offer.memory,
    )
    with warnings.catch_warnings(action="ignore", category=NotUniformWarning):
        return [marking.to_json(layout) | layouts.caveat for layout in layouts]


def count(offer: Offer, asked: q.AboutLayouts) -> Any:
    rules = _for_player(offer, asked)
    return rules.count(given=asked.given, timeout=asked.seconds, memory=offer.memory)


def heatmap(offer: Offer, asked: q.AboutLayouts) -> Any:
    rules = _for_player(offer, asked)
    return rules.heatmap(given=asked.given, timeout=asked.seconds, memory=offer.memory)


def solve(offer: Offer, asked: q.Solving) -> Any:
    rules = _for_player(offer, asked)
    return rules.solve(
        asked.puzzle, count=asked.count, explain=asked.explain, timeout=asked.seconds
    )


def puzzle(offer: Offer, asked: q.Puzzling) -> Any:
    code = "text" if asked.format in ("json", "svg") else asked.format
    (made,) = _for_player(offer, asked).puzzles(
        1, asked.seed, difficulty=asked.difficulty, format=code, timeout=asked.seconds
    )
    if asked.format == "json":
        return made
    return made.to_json() | {"text": made.to_svg() if asked.format == "svg" else made.to_text(code)}


def booklet(offer: Offer, asked: q.Booklet) -> Any:
    rules, budget = _for_player(offer, asked), Budget.of(asked.seconds)
    # The library's time-out is for each puzzle.
    puzzles = rules.puzzles(
        asked.n,
        asked.seed,
        difficulty=asked.difficulty,
        timeout=asked.seconds,
        progress=lambda _: budget.check(),
    )
    made = list(puzzles)
    return {"puzzles": made, "html": rules.booklet(made)}


def suite(offer: Offer, asked: q.Suiting) -> Any:
    made = _for_player(offer, asked).suite(asked.n, asked.seed, timeout=asked.seconds)
    return made.to_json() | {"texts": made.files()}


def diff(offer: Offer, asked: q.Pair) -> Any:
    a, b = offer.compared([asked.a, asked.b], asked.params)
    if asked.player is not None:
        a, b = a.for_player(asked.player), b.for_player(asked.player)
    return fleetrules.diff(a, b, timeout=asked.seconds)


def prove(offer: Offer, asked: q.Claim) -> Any:
    return _for_player(offer, asked).prove(asked.expression, timeout=asked.seconds)


def lint(offer: Offer, asked: q.AboutRules) -> Any:
    rules = offer.chosen(asked)
    return [f.to_json() | {"ruleset": rules.name} for f in rules.lint(timeout=asked.seconds)]


def test(offer: Offer, asked: q.AboutRules) -> Any:
    # The boards of tests are fixed, so they would not fit a board or a fleet of the config's.
    rules = offer.chosen(asked, with_settings=False)
    outcomes = rules.test(together=True, timeout=asked.seconds)
    return [outcome.to_json() | {"ruleset": rules.name} for outcome in outcomes]


def simulate(offer: Offer, asked: q.Simulating) -> Any:
    rules, budget = offer.chosen(asked), Budget.of(asked.seconds)
    options: dict[str, Any] = asked.model_dump(include={"bots", "swap", "solo", "fleets", "vary"})
    if isinstance(asked.fleets, str):
        # As bare text it could name a file of the server's.
        options["fleets"] = io.StringIO(asked.fleets)
    # The library's time-out is only on drawing the fleets.
    with warnings.catch_warnings(action="ignore", category=NotUniformWarning):
        return fleetrules.simulate(
            rules,
            asked.n,
            asked.seed,
            timeout=asked.seconds / 2,
            progress=lambda done: None if done == 1 else budget.check(),
            **options,
        )
