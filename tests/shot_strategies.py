"""Strategies for rulesets with `shots`: every setting, variable and tool.

A formula is often one that real games use, since most random ones end a game at once or never.
A share of the rulesets are plain: they keep to drawn weapons and replies, as most real ones do.
`matches` are for two players with like fleets, and tests/shot_tables.py has all the rest.
"""

from dataclasses import replace
from typing import NamedTuple

from hypothesis import assume
from hypothesis import strategies as st

from tests.board_model import quoted
from tests.expressions import direction, number, own_kinds, place, truths
from tests.oracle import Variant, cells_of
from tests.scopes import NO_WORDS, constant, fixed_place, pick, scope_of, variable
from tests.shot_block import (
    ALWAYS,
    EVERYWHERE,
    Ability,
    ShipMove,
    Shots,
    Variable,
    Weapon,
    ships,
    spoken,
)
from tests.shot_fleets import Fleets
from tests.shot_lines import (
    READS_ALL,
    READS_KNOWN,
    READS_STEADY,
    STEADY,
    Plan,
    lines,
    switched_off,
    with_a_heading,
    words_of,
)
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
    """A ruleset, and a layout for each player. `unequal` is None if their fleets are alike."""

    variant: Variant
    shots: Shots
    fleets: tuple
    unequal: Fleets | None = None

    @property
    def variants(self):
        """With the counts and the rules of each player."""
        return self.unequal.variants if self.unequal else (self.variant,) * len(self.fleets)

    @property
    def text(self):
        return (self.unequal or self.variant).text_with(self.shots.text)

    def _repr_pretty_(self, printer, _):
        """How Hypothesis shows a failing example."""
        boards = ["/".join(self.variant.draw(fleet)) for fleet in self.fleets]
        printer.text(f"{self.text}\n# The boards are {' and '.join(boards)}.")


def with_setting(shots, word, text, value):
    return replace(shots, written=(*shots.written, f"{word}: {text}"), **{word: value})


def _formula(draw, scope, word):
    if pick(draw, [True, True, False]):
        return pick(draw, USUAL[word])
    return draw(truths(scope, 2)) if word == "defeat" else number(draw, scope, 2)


def _declared(word):
    """The name, and a text for one or two names of each sort. No text changes anything in play."""
    has_text = word in ("tally", "zone", "radar", "drift", "wait")
    return f'{word} "The {word}"' if has_text else word


def _variables(draw, variant, plan):
    starts = {
        "tally": pick(draw, [("0", 0), ("two", 2), ("-1", -1)]),
        "flag": pick(draw, [("false", False), ("true", True)]),
    }
    text, cells = fixed_place(draw, scope_of(draw, variant))
    starts["zone"] = text, cells([], {})
    chosen = [word for word in starts if pick(draw, [False, True])]
    if plan.extras & {"roll", "theirs", "ability"}:
        starts |= {"die": ("1", 1), "spot": ("nowhere", frozenset())}
        chosen += pick(draw, [STEADY[:1], STEADY[1:], STEADY])
    return tuple(Variable(w, f"var {_declared(w)} = {starts[w][0]}", starts[w][1]) for w in chosen)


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


def _covers(draw, variant, shots, plan, reads_hidden):
    words = words_of(shots, plan, READS_ALL if reads_hidden else READS_KNOWN)
    grid, scope = variant.grid, _known(draw, variant, words, places=("cell",))
    if reads_hidden:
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
    if "theirs.spot" in words.places:
        hidden += [("cell | theirs.spot", lambda s, v: v["cell"] | v["theirs.spot"])] * 2
    known = [
        ("cell | sides(cell)", lambda s, v: v["cell"] | grid.sides(v["cell"])),
        (text, cells),
        (f"ray(cell, {way}, {text})", lambda s, v: grid.ray(v["cell"], heading(s, v), cells(s, v))),
    ]
    return pick(draw, hidden if reads_hidden else known)


def _options(uses, condition):
    return [f"uses {uses}"] * (uses is not None) + [f"if {condition[0]}"] * (condition != ALWAYS)


def _weapon(draw, variant, shots, plan, word):
    words, is_plain = words_of(shots, plan, READS_KNOWN), plan.is_plain
    aim, condition = EVERYWHERE, ALWAYS
    is_off = not is_plain and pick(draw, [False] * 7 + [True])
    others = ["known", "known", *["hidden"] * 2 * (shots.announce == "each" or is_off)]
    sort = pick(draw, ["drawn", "drawn"] + others * (not is_plain))
    if sort == "drawn":
        rows = pick(draw, WEAPONS)
        text = f"line {len(rows[0])}" if rows == ["#" * len(rows[0])] else f"shape {quoted(rows)}"
        covers = text, lambda s, v: variant.grid.struck(rows, *v["cell"])
    else:
        covers = _covers(draw, variant, shots, plan, sort == "hidden")
        text = f"covers {covers[0]}"
    uses, scan = pick(draw, USES), pick(draw, [False, False, True])
    if not is_plain:
        scope = _known(draw, variant, words)
        aim = _range(draw, scope) if pick(draw, [False, False, True]) else EVERYWHERE
        condition = switched_off(draw, scope) if is_off else _condition(draw, scope)
    options = _options(uses, condition) + ["scan"] * scan + [f"aim {aim[0]}"] * (aim != EVERYWHERE)
    text = f"weapon {_declared(word)}: {', '.join([text, *options[:: pick(draw, [1, -1])]])}"
    return Weapon(word, text, covers, sort == "hidden", uses, scan, aim, condition, is_off)


def _ship_move(draw, variant, shots, plan, word, is_off):
    words = with_a_heading(words_of(shots, plan, READS_KNOWN))
    scope = _known(draw, variant, words, ships=("ship",))
    own = own_kinds(draw, scope, "|") if pick(draw, [False, True]) else variable("own")
    steps, uses = pick(draw, [None, 1, 2, 3, 9]), pick(draw, USES)
    condition = switched_off(draw, scope) if is_off else _condition(draw, scope)
    if not is_off and condition != ALWAYS:
        # A random condition may be false by its constants, which the model cannot tell.
        condition = f"{condition[0]} or round < 1", condition[1]
    parts = [own[0].strip("()"), *[f"range {steps}"] * bool(steps), *_options(uses, condition)]
    text = f"move {_declared(word)}: {', '.join(parts)}"
    return ShipMove(word, text, own, steps or 1, uses, condition, is_off)


def _ability(draw, variant, shots, plan, word):
    scope = _known(draw, variant, words_of(shots, plan, READS_KNOWN))
    free = (
        "everywhere - own - own_shot",
        lambda s, v: variant.board - cells_of(v["own"]) - v["own_shot"],
    )
    own = "own", lambda s, v: cells_of(v["own"])
    aim = pick(draw, [None, None, free, own, "any"])
    aim = _range(draw, scope) if aim == "any" else aim
    uses, is_off = pick(draw, USES), pick(draw, [False] * 11 + [True])
    condition = switched_off(draw, scope) if is_off else ALWAYS
    if not is_off and pick(draw, [False, False, True]):
        condition = _condition(draw, scope)
    options = ([f"aim {aim[0]}"] if aim else []) + _options(uses, condition)
    listed = ", ".join(options[:: pick(draw, [1, -1])])
    text = f"ability {_declared(word)}: {listed}".removesuffix(": ")
    return Ability(word, text, aim, uses, condition, is_off)


def _lines(draw, variant, shots, plan):
    """With extras, most tools have a line, and often the start of a turn has one too."""
    events = [None] * pick(draw, [0, 1, 2, 3, 4, 4, 5, 6, 8])
    if plan.extras and not plan.is_plain:
        others = ["turn", "hit", *(entry.name for entry in (*shots.weapons, *shots.ship_moves))]
        others = [event for event in others if pick(draw, [False, True])]
        events = [*(ability.name for ability in shots.abilities), *others, *events[:4]]
        if shots.is_held_back:
            choices = [READS_STEADY, READS_STEADY, READS_KNOWN, READS_ALL]
            reads = [(event, pick(draw, choices)) for event in ("turn", *shots.by_name)]
            plan = plan._replace(reads=tuple(reads))
    return tuple(draw(lines(variant, shots, plan, event)) for event in events)


@st.composite
def shot_rules(draw, variant, style, plan=None, table=None):
    """`table` is a block that has the settings for the players, and any others that are fixed."""
    is_plain, shots = style == "plain", table or Shots()
    plan = (plan or Plan())._replace(is_plain=is_plain)
    shots = replace(shots, variables=() if is_plain else _variables(draw, variant, plan))
    words = NO_WORDS if is_plain else words_of(shots, plan)
    scope = scope_of(draw, variant, in_shots=True, words=words)
    settled = {text.split(":")[0] for text in shots.written}
    settled |= {"equal_turns"} if shots.players > 2 else set()
    for word in USUAL:
        if word not in settled and pick(draw, [False, True]):
            formula = _formula(draw, scope, word)
            shots = with_setting(shots, word, formula[0], formula)
    for word, values in VALUES.items():
        if word == "repeat" and style == "moving":
            shots = with_setting(shots, word, "damage", "damage")
        elif word not in settled and pick(draw, [False, True]):
            value = pick(draw, values + ["damage"] * 2 * (word == "repeat" and not is_plain))
            text = variant.chosen("none" if value is None else spoken(value), OTHERWISE[word])
            shots = with_setting(shots, word, text, value)
    if not is_plain and pick(draw, [False, False, True]):
        known = _known(draw, variant, words_of(shots, plan, READS_KNOWN))
        reach = _range(draw, known, "inherited")
        shots = with_setting(shots, "reach", reach[0], reach)
    if not is_plain and pick(draw, [False, False, True]):
        sinks = _sinks(draw, variant)
        shots = with_setting(shots, "sinks", sinks[0], sinks)
    weapons = ("bomb", "radar")[: pick(draw, [0, 1, 1, 2])]
    # Each with whether it is switched off, and then it needs no `repeat: damage`.
    ship_moves = {"sail": False} if style == "moving" else {}
    if not is_plain and pick(draw, [False] * (2 if ship_moves else 5) + [True]):
        ship_moves["drift"] = not ship_moves or pick(draw, [False, False, True])
    abilities = ()
    if "ability" in plan.extras and not is_plain:
        abilities = ("lay", "wait")[: pick(draw, [1, 1, 2])]
    shots = replace(
        shots,
        weapons=tuple(_weapon(draw, variant, shots, plan, word) for word in weapons),
        ship_moves=tuple(
            _ship_move(draw, variant, shots, plan, *each) for each in ship_moves.items()
        ),
        abilities=tuple(_ability(draw, variant, shots, plan, word) for word in abilities),
    )
    return replace(shots, lines=_lines(draw, variant, shots, plan))


def playable(variant):
    """Its layouts but for those without ships, which would end most games at once."""
    return [layout for layout in variant.layouts if variant.without_decoys(layout)]


@st.composite
def matches(draw, styles=STYLES):
    """House rules matter most where ships move, but they also narrow what a view allows."""
    variant = draw(variants(rules=(0, 0, 1), shapes=SHIPS))
    assume(layouts := playable(variant))
    fleets = pick(draw, layouts[::-1]), pick(draw, layouts[::-1])
    return Match(variant, draw(shot_rules(variant, pick(draw, styles))), fleets)


def any_move(match, rng):
    """Any tool at any cell or hole, or a ship's move to anywhere, so that many are refused."""
    shots, cells = match.shots, sorted(match.variant.grid.rectangle)
    word = rng.choice([None, *shots.by_name])
    if any(entry.name == word for entry in shots.ship_moves):
        return Move(word, rng.choice(sorted(cells_of(rng.choice(match.fleets)))), rng.choice(cells))
    if any(entry.name == word for entry in shots.abilities):
        return Move(word, rng.choice([None, rng.choice(cells)]))
    return Move(word, rng.choice(cells))


def with_any_target(match, move, rng):
    """With no target, or with any player or the number after the last."""
    return move._replace(sea=rng.choice([None, rng.randrange(len(match.fleets) + 1)]))


def legal_move(model, rng):
    """A move in a game or a duel.

    Each tool is as likely as a plain shot, and ships are hit more than by chance.
    """
    options = [moves for w in (None, *model.shots.by_name) if (moves := model.moves_with(w))]
    moves = rng.choice(options) if options else [None]
    move = rng.choice(moves)
    is_on_a_ship = move and any(other.sea.ship_at(move.cell) for other in model.under_fire(move))
    return move if not move or is_on_a_ship else rng.choice(moves)
