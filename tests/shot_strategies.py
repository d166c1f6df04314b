"""Strategies for rulesets with `shots`: every setting, variable, weapon and move of ships.

A formula is often one that real games use, since most random ones end a game at once or never.
A share of the rulesets are plain: they keep to drawn weapons and replies, as most real ones do.
"""

from dataclasses import replace
from typing import NamedTuple

from hypothesis import assume
from hypothesis import strategies as st

from tests.board_model import quoted
from tests.expressions import direction, number, own_kinds, place, truths
from tests.oracle import Variant, cells_of
from tests.scopes import NO_WORDS, constant, fixed_place, pick, scope_of, variable
from tests.shot_block import ALWAYS, EVERYWHERE, ShipMove, Shots, Variable, Weapon, ships, spoken
from tests.shot_lines import lines, switched_off, with_a_heading, words_of
from tests.shot_model import Move
from tests.strategies import variants

STYLES = ["plain"] * 2 + ["still"] * 4 + ["moving"] * 2
SHIPS = [1, 2, 2, 3, ["H#"], ["#H#"], ["H#", "#H"], ["##", "#."], ["#.#"]]
WEAPONS = [["#"], ["##"], ["###"], ["#", "#"], ["##", "##"], [".#", "#."], ["..", ".#"], ["#.#"]]
WEAPONS += [["#", "#", "#"], ["##", "#."]]
USES = [None, None, 1, 1, 2, 3, 0]
USUAL = {
    "per_turn": [
        constant("2", 2),
        constant("3", 3),
        ("inherited + (1 if goes_first else 0)", lambda s, v: 2 if v["goes_first"] else 1),
        ("count(s for s in own if not s.sunk)", lambda s, v: sum(not x.sunk for x in v["own"])),
        ("2 - sum(s.hits for s in own)", lambda s, v: 2 - sum(x.hits for x in v["own"])),
    ],
    "defeat": [
        ("any(s.sunk for s in ships)", lambda s, v: any(x.sunk for x in ships(s, v))),
        ("sum(s.hits for s in ships) == 2", lambda s, v: sum(x.hits for x in ships(s, v)) == 2),
        (
            "sum(s.hits for s in ships) > sum(s.hits for s in own) + 1",
            lambda s, v: sum(x.hits for x in ships(s, v)) > sum(x.hits for x in v["own"]) + 1,
        ),
        constant("false", False),
        ("inherited and round > 1", lambda s, v: Shots.defeat[1](s, v) and v["round"] > 1),
    ],
    "score": [
        ("sum(s.hits for s in ships)", lambda s, v: sum(x.hits for x in ships(s, v))),
        (
            "2 * inherited - count(d for d in decoys if d.sunk)",
            lambda s, v: sum(-1 if x not in ships(s, v) else 2 for x in s if x.sunk),
        ),
    ],
}
VALUES = {
    "repeat": ["refuse", "miss", "miss", "echo", "echo"],
    "announce": ["each", "after", "totals"],
    "limit": [None, None, 0, 1, 3, 3, 6, 6, 10],
    "equal_turns": [False, True, True],
}
# What a condition on a param does not choose.
OTHERWISE = {"repeat": "damage", "announce": "totals", "limit": "2", "equal_turns": "inherited"}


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
        boards = ["/".join(self.variant.draw(fleet)) for fleet in self.fleets]
        printer.text(f"{self.text}\n# The boards are {boards[0]} and {boards[1]}.")


def _with(shots, word, text, value):
    return replace(shots, written=(*shots.written, f"{word}: {text}"), **{word: value})


def _formula(draw, scope, word):
    if pick(draw, [True, True, False]):
        return pick(draw, USUAL[word])
    return draw(truths(scope, 2)) if word == "defeat" else number(draw, scope, 2)


def _variables(draw, variant):
    starts = {
        "tally": pick(draw, [("0", 0), ("two", 2), ("-1", -1)]),
        "flag": pick(draw, [("false", False), ("true", True)]),
    }
    text, cells = fixed_place(draw, scope_of(draw, variant))
    starts["zone"] = text, cells([], {})
    chosen = [word for word in starts if pick(draw, [False, True])]
    return tuple(Variable(w, f"var {w} = {starts[w][0]}", starts[w][1]) for w in chosen)


def _sinks(draw, variant):
    text, cells = fixed_place(draw, scope_of(draw, variant))
    tests = {
        "ship.hits >= 1": lambda ship: ship.hits >= 1,
        "ship.hits == two": lambda ship: ship.hits == 2,
        "ship.hits > ship.size": lambda ship: ship.hits > len(ship.cells),
        "ship.hits >= ship.cost": lambda ship: ship.hits >= variant.kinds[ship.kind].cost,
        "cells(ship - ship.damage) <= 1": lambda ship: len(ship.cells - ship.damage) <= 1,
        "inside(ship.vital, ship.damage)": lambda ship: ship.vital <= ship.damage,
        "ship not in alpha": lambda ship: ship.kind != 0,
        f"overlaps(ship.damage, {text})": lambda ship: bool(ship.damage & cells([], {})),
        "false": lambda ship: False,
        "ship not in decoys and inherited": lambda ship: (
            ship.kind not in variant.decoys and Shots.sinks[1]([], {"ship": ship})
        ),
    }
    chosen = pick(draw, tests)
    return chosen, lambda s, v: tests[chosen](v["ship"])


def _known(draw, variant, words, **names):
    """A scope for what decides whether a move is refused."""
    return scope_of(draw, variant, in_shots=True, words=words, sees_ships=False, **names)


def _range(draw, scope, whole="everywhere"):
    """A place for `reach` or `aim`, mostly a large one."""
    grid, (text, cells) = scope.grid, place(draw, scope, 1)

    def near_own(s, v):
        afloat = cells_of(ship for ship in v["own"] if not ship.sunk)
        return afloat | grid.around(afloat)

    options = [
        (text, cells),
        (f"{whole} - {text}", lambda s, v: grid.cells - cells(s, v)),
        (f"{text} | around({text})", lambda s, v: cells(s, v) | grid.around(cells(s, v))),
        ("union(s | around(s) for s in own if not s.sunk)", near_own),
    ]
    return pick(draw, options)


def _condition(draw, scope):
    """For the `if` of a weapon or a move."""
    match pick(draw, ["none", "none", "afloat", "any", "any"]):
        case "none":
            return ALWAYS
        case "afloat":
            text, own = own_kinds(draw, scope)
            return (
                f"none(s.sunk for s in {text})",
                lambda s, v: not any(x.sunk for x in own(s, v)),
            )
        case "any":
            return draw(truths(scope, 1))


def _covers(draw, variant, words, reads_ships):
    grid, scope = variant.grid, _known(draw, variant, words, places=("cell",))
    if reads_ships:
        scope = replace(scope, sees_ships=True)
    (text, cells), (way, heading) = place(draw, scope, 1), direction(draw, scope, 0)

    def torpedo(s, v):
        return grid.ray(v["cell"], heading(s, v), cells_of(ships(s, v)) - v["shot"])

    hidden = [
        (f"ray(cell, {way}, ships - shot)", torpedo),
        ("around(cell) & (ships | decoys)", lambda s, v: grid.around(v["cell"]) & cells_of(s)),
        (
            f"cell | ({text} - ships)",
            lambda s, v: v["cell"] | (cells(s, v) - cells_of(ships(s, v))),
        ),
    ]
    known = [
        ("cell | sides(cell)", lambda s, v: v["cell"] | grid.sides(v["cell"])),
        (text, cells),
        (f"ray(cell, {way}, {text})", lambda s, v: grid.ray(v["cell"], heading(s, v), cells(s, v))),
    ]
    return pick(draw, hidden if reads_ships else known)


def _options(uses, condition):
    return [f"uses {uses}"] * (uses is not None) + [f"if {condition[0]}"] * (condition != ALWAYS)


def _weapon(draw, variant, shots, word, is_plain):
    words, aim, condition = words_of(shots), EVERYWHERE, ALWAYS
    is_off = not is_plain and pick(draw, [False] * 7 + [True])
    others = ["known", "known", *["hidden"] * 2 * (shots.announce == "each" or is_off)]
    sort = pick(draw, ["drawn", "drawn"] + others * (not is_plain))
    if sort == "drawn":
        rows = pick(draw, WEAPONS)
        text = f"line {len(rows[0])}" if rows == ["#" * len(rows[0])] else f"shape {quoted(rows)}"
        covers = text, lambda s, v: variant.grid.struck(rows, *v["cell"])
    else:
        covers = _covers(draw, variant, words, sort == "hidden")
        text = f"covers {covers[0]}"
    uses, scan = pick(draw, USES), pick(draw, [False, False, True])
    if not is_plain:
        scope = _known(draw, variant, words)
        aim = _range(draw, scope) if pick(draw, [False, False, True]) else EVERYWHERE
        condition = switched_off(draw, scope) if is_off else _condition(draw, scope)
    options = _options(uses, condition) + ["scan"] * scan + [f"aim {aim[0]}"] * (aim != EVERYWHERE)
    text = f"weapon {word}: {', '.join([text, *options[:: pick(draw, [1, -1])]])}"
    return Weapon(word, text, covers, sort == "hidden", uses, scan, aim, condition, is_off)


def _ship_move(draw, variant, shots, word, is_off):
    scope = _known(draw, variant, with_a_heading(words_of(shots)), ships=("ship",))
    own = own_kinds(draw, scope, "|") if pick(draw, [False, True]) else variable("own")
    steps, uses = pick(draw, [None, 1, 2, 3, 9]), pick(draw, USES)
    condition = switched_off(draw, scope) if is_off else _condition(draw, scope)
    if not is_off and condition != ALWAYS:
        # A random condition may be false by its constants, which the model cannot tell.
        condition = f"{condition[0]} or round < 1", condition[1]
    parts = [own[0].strip("()"), *[f"range {steps}"] * bool(steps), *_options(uses, condition)]
    text = f"move {word}: {', '.join(parts)}"
    return ShipMove(word, text, own, steps or 1, uses, condition, is_off)


@st.composite
def shot_rules(draw, variant, style):
    is_plain = style == "plain"
    shots = Shots(variables=() if is_plain else _variables(draw, variant))
    words = NO_WORDS if is_plain else words_of(shots)
    scope = scope_of(draw, variant, in_shots=True, words=words)
    for word in USUAL:
        if pick(draw, [False, True]):
            formula = _formula(draw, scope, word)
            shots = _with(shots, word, formula[0], formula)
    for word, values in VALUES.items():
        if word == "repeat" and style == "moving":
            shots = _with(shots, word, "damage", "damage")
        elif pick(draw, [False, True]):
            value = pick(draw, values + ["damage"] * 2 * (word == "repeat" and not is_plain))
            text = variant.chosen("none" if value is None else spoken(value), OTHERWISE[word])
            shots = _with(shots, word, text, value)
    if not is_plain and pick(draw, [False, False, True]):
        reach = _range(draw, _known(draw, variant, words), "inherited")
        shots = _with(shots, "reach", reach[0], reach)
    if not is_plain and pick(draw, [False, False, True]):
        sinks = _sinks(draw, variant)
        shots = _with(shots, "sinks", sinks[0], sinks)
    weapons = ("bomb", "radar")[: pick(draw, [0, 1, 1, 2])]
    # Each with whether it is switched off, and then it needs no `repeat: damage`.
    ship_moves = {"sail": False} if style == "moving" else {}
    if not is_plain and pick(draw, [False] * (2 if ship_moves else 5) + [True]):
        ship_moves["drift"] = not ship_moves or pick(draw, [False, False, True])
    shots = replace(
        shots,
        weapons=tuple(_weapon(draw, variant, shots, word, is_plain) for word in weapons),
        ship_moves=tuple(_ship_move(draw, variant, shots, *each) for each in ship_moves.items()),
    )
    count = pick(draw, [0, 1, 2, 3, 4, 4, 5, 6, 8])
    return replace(shots, lines=tuple(draw(lines(variant, shots, is_plain)) for _ in range(count)))


@st.composite
def matches(draw, styles=STYLES):
    """House rules matter most where ships move, but they also narrow what a view allows."""
    variant = draw(variants(rules=(0, 0, 1), shapes=SHIPS))
    # A fleet of no ships would end most games at once.
    layouts = [layout for layout in variant.layouts if variant.without_decoys(layout)]
    assume(layouts)
    fleets = pick(draw, layouts[::-1]), pick(draw, layouts[::-1])
    return Match(variant, draw(shot_rules(variant, pick(draw, styles))), fleets)


def any_move(match, rng):
    """Any weapon at any cell or hole, or a ship's move to anywhere, so that many are refused."""
    shots, cells = match.shots, sorted(match.variant.grid.rectangle)
    word = rng.choice([None, *shots.by_name])
    if all(entry.name != word for entry in shots.ship_moves):
        return Move(word, rng.choice(cells))
    return Move(word, rng.choice(sorted(cells_of(rng.choice(match.fleets)))), rng.choice(cells))


def legal_move(player, rng):
    """Each weapon and move is as likely as a plain shot, and ships are hit more than by chance."""
    options = [moves for w in (None, *player.shots.by_name) if (moves := player.moves_with(w))]
    moves = rng.choice(options) if options else [None]
    move = rng.choice(moves)
    return move if not move or player.target.ship_at(move.cell) else rng.choice(moves)
