"""Strategies for rulesets with `shots`: every setting, event, action and weapon option.

A formula is often one that real games use, since most random ones end a game at once or never.
"""

from dataclasses import replace
from typing import NamedTuple

from hypothesis import assume
from hypothesis import strategies as st

from tests.board_model import name, quoted
from tests.expressions import direction, is_named, number, place, truths
from tests.oracle import Variant
from tests.scopes import constant, pick, scope_of, variable
from tests.shot_model import Line, Shots, Weapon, spoken
from tests.strategies import variants

EVENTS = ("miss", "hit", "sunk", "defeat")
SHIPS = [1, 2, 2, 3, ["H#"], ["#H#"], ["H#", "#H"], ["##", "#."], ["#.#"]]
WEAPONS = [["#"], ["##"], ["###"], ["#", "#"], ["##", "##"], [".#", "#."], ["..", ".#"], ["#.#"]]
WEAPONS += [["#", "#", "#"], ["##", "#."]]
WORDS = [("Yes", "Yes"), ("Hit", "Hit"), ("Miss", "Miss"), (" ", " "), ("{{", "{"), ("}}", "}")]
USUAL = {
    "per_turn": [
        constant("2", 2),
        constant("3", 3),
        ("count(s for s in own if not s.sunk)", lambda s, v: sum(not x.sunk for x in v["own"])),
        ("2 - sum(s.hits for s in own)", lambda s, v: 2 - sum(x.hits for x in v["own"])),
    ],
    "defeat": [
        ("any(s.sunk for s in ships)", lambda s, v: any(x.sunk for x in s)),
        ("sum(s.hits for s in ships) == 2", lambda s, v: sum(x.hits for x in s) == 2),
        (
            "sum(s.hits for s in ships) > sum(s.hits for s in own) + 1",
            lambda s, v: sum(x.hits for x in s) > sum(x.hits for x in v["own"]) + 1,
        ),
        constant("false", False),
    ],
    "score": [("sum(s.hits for s in ships)", lambda s, v: sum(x.hits for x in s))],
}
VALUES = {
    "repeat": ["refuse", "miss", "miss", "echo", "echo"],
    "announce": ["each", "after", "totals"],
    "limit": [None, None, 0, 1, 3, 3, 6, 6, 10],
    "equal_turns": [False, True, True],
}


class Match(NamedTuple):
    """A ruleset, and a layout for each player."""

    variant: Variant
    shots: Shots
    fleets: tuple

    @property
    def text(self):
        return self.variant.text_with(self.shots.text)

    def _repr_pretty_(self, printer, _):
        """How Hypothesis shows a failing example."""
        boards = ["/".join(self.variant.draw(ships)) for ships in self.fleets]
        printer.text(f"{self.text}\n# The boards are {boards[0]} and {boards[1]}.")


def _setting(draw, scope, word):
    """Its text and its value."""
    if word in VALUES:
        value = pick(draw, VALUES[word])
        return "none" if value is None else spoken(value), value
    if pick(draw, [True, True, False]):
        formula = pick(draw, USUAL[word])
    else:
        formula = draw(truths(scope, 2)) if word == "defeat" else number(draw, scope, 2)
    return formula[0], formula


def _weapon(draw, word):
    rows, uses = pick(draw, WEAPONS), pick(draw, [None, 1, 1, 2, 0])
    scan = pick(draw, [False, False, True])
    is_line = rows == ["#" * len(rows[0])]
    parts = [f"line {len(rows[0])}" if is_line else f"shape {quoted(rows)}"]
    parts += [f"uses {uses}"] * (uses is not None) + ["scan"] * scan
    return Weapon(word, f"weapon {word}: {', '.join(parts)}", rows, uses, scan)


def _part_of_reply(draw, scope):
    titles = [kind.title or kind.name for kind in scope.variant.kinds]
    match pick(
        draw, ["words"] * 3 + ["cell", "number", "truth", "direction"] + ["name"] * len(scope.ships)
    ):
        case "words":
            return constant(*pick(draw, WORDS))
        case "cell":
            return "{cell}", lambda s, v: name(min(v["cell"]))
        case "name":
            return "{ship.name}", lambda s, v: titles[v["ship"].kind]
        case "number":
            text, value = number(draw, scope, 1)
        case "direction":
            text, value = direction(draw, scope, 1)
        case "truth":
            text, value = draw(truths(scope, 0))
    return "{" + text.replace('"', r"\"") + "}", value


@st.composite
def _lines(draw, variant, may_shoot_again):
    event = pick(draw, EVENTS)
    ships = () if event == "miss" else ("ship",)
    scope = scope_of(draw, variant, in_shots=True, places=("cell",), ships=ships)
    match pick(draw, ["none"] * 4 + ["any"] * 2 + ["name"] * len(ships)):
        case "none":
            condition = constant("", True)
        case "any":
            condition = draw(truths(scope, 1))
        case "name":
            condition = is_named(draw, scope, *variable("ship"))
    again = may_shoot_again and pick(draw, [False, True, True])
    skip = pick(draw, [False] * 3 + [True])
    reveal = [place(draw, scope, 1) for _ in range(pick(draw, [0, 0, 0, 0, 1, 2]))]
    actions = ["shoot again"] * again + ["skip turn"] * skip + [f"reveal {p}" for p, _ in reveal]
    say = None
    if not actions or pick(draw, [False, True, True]):
        say = [_part_of_reply(draw, scope) for _ in range(pick(draw, [1, 1, 2, 3]))]
        actions.insert(0, f'say "{"".join(text for text, _ in say)}"')
    text = f"on {event}{f' if {condition[0]}' if condition[0] else ''}: {', '.join(actions)}"
    return Line(text, event, condition, say, again, skip, reveal)


@st.composite
def shot_rules(draw, variant):
    scope, shots = scope_of(draw, variant, in_shots=True), Shots()
    for word in (*USUAL, *VALUES):
        if pick(draw, [False, True]):
            text, value = _setting(draw, scope, word)
            shots = replace(shots, written=(*shots.written, f"{word}: {text}"), **{word: value})
    weapons = [_weapon(draw, word) for word in ("bomb", "radar")[: pick(draw, [0, 1, 1, 2])]]
    lines = draw(st.lists(_lines(variant, shots.announce == "each"), max_size=6))
    return replace(shots, weapons=tuple(weapons), lines=tuple(lines))


@st.composite
def matches(draw):
    variant = draw(variants(rules=(0,), shapes=SHIPS))
    # A fleet of no ships would end most games at once.
    layouts = [ships for ships in variant.layouts if ships]
    assume(layouts)
    fleets = pick(draw, layouts[::-1]), pick(draw, layouts[::-1])
    return Match(variant, draw(shot_rules(variant)), fleets)


def moves(match):
    """Any weapon at any cell or hole, so that some are refused."""
    weapons, cells = [None, None, *match.shots.weapons], sorted(match.variant.grid.rectangle)
    return st.sampled_from([(weapon, cell) for weapon in weapons for cell in cells])
