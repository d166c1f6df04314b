"""Strategies for `on` lines: every event and action, wherever the manual allows it."""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.board_model import name
from tests.expressions import direction, is_named, number, place, truths
from tests.oracle import cells_of
from tests.scopes import NO_WORDS, Words, constant, pick, scope_of, variable
from tests.shot_block import ALWAYS, Action, Line, spoken

CELL_EVENTS = ["miss", "hit", "sunk", "defeat"]
TEXTS = [("Yes", "Yes"), ("Hit", "Hit"), ("Miss", "Miss"), (" ", " "), ("{{", "{"), ("}}", "}")]
# Each action as often as it is to come up.
PLAIN_ACTIONS = ["say"] * 4 + ["shoot"] * 3 + ["reveal", "reveal", "skip"]
ACTIONS = [*PLAIN_ACTIONS, *["set"] * 5, *["tell", "expose"] * 2, *["strike", "backfire"] * 3]
ACTIONS += ["win", "lose"]
ONCE_IN_A_LINE = {"say", "shoot", "skip", "win", "lose"}
AT_THE_START_OF_A_TURN = {"set", "say", "tell", "reveal", "expose", "win", "lose"}
NOT_WHEN_HELD_BACK = {"shoot", "strike", "backfire"}
# The words that a ruleset has only if its plan asks for them.
EXTRAS = ("player", "theirs", "roll", "repair", "ability")
# The variables that no held reply can have changed, since only lines that read the least set them.
STEADY = ("die", "spot")
# How much an expression reads: all there is; nothing hidden; or that, and only steady variables.
READS_ALL, READS_KNOWN, READS_STEADY = "all", "known", "steady"


class Plan(NamedTuple):
    """What a `shots` block is to be like.

    A plain one has only `say`, `reveal`, `shoot again` and `skip turn`, after a cell. Where replies
    are held back, `reads` says for `turn` and for each tool how much its lines read, which decides
    what they may do. A reckless plan ignores that, so that its rules may be refused.
    """

    is_plain: bool = False
    extras: frozenset = frozenset()
    is_reckless: bool = False
    reads: tuple = ()


def words_of(shots, plan, reads=READS_ALL):
    """Those that an expression may read. Variables come twice, to be read more often."""
    found = {int: ["round"], bool: ["goes_first"], frozenset: ["shot", "own_shot"]}
    found[int] += ["player"] * ("player" in plan.extras)
    for each in shots.variables:
        if reads != READS_STEADY or each.name in STEADY:
            found[type(each.start)] += [each.name] * 2
        if reads == READS_ALL and "theirs" in plan.extras:
            found[type(each.start)] += [f"theirs.{each.name}"] * 2
    return Words(*map(tuple, found.values()))


def with_a_heading(words):
    return words.plus(numbers=["steps"] * 4, directions=["direction"])


def switched_off(draw, scope):
    """A condition that params alone make false."""
    form = pick(draw, ["stormy", "not calm", "two > 2", "stormy and {}", "not ({} or calm)"])
    return constant(form.format(draw(truths(scope, 0))[0]) if "{}" in form else form, False)


def _hits_on_an_own_ship(variant):
    """A kind stands for its ship only with `count 1`."""
    kind = variant.kinds[0]
    text = f"own.{kind.name}.hits"
    if (kind.fewest, kind.most) != (1, 1):
        text = f"sum(s.hits for s in own.{kind.name})"
    return text, lambda s, v: sum(ship.hits for ship in v["own | own.decoys"] if ship.kind == 0)


def _part_of_text(draw, scope):
    titles = [kind.title or kind.name for kind in scope.variant.kinds]
    sorts = ["text"] * 3 + ["number", "truth", "direction"] + ["word"] * 3 * scope.has_words
    sorts += ["steps", "heading"] * 4 * ("steps" in scope.words.numbers)
    sorts += ["own ship"] * scope.has_words
    match pick(draw, sorts + ["cell"] * len(scope.places) + ["name"] * len(scope.ships)):
        case "text":
            return constant(*pick(draw, TEXTS))
        case "cell":
            return "{cell}", lambda s, v: name(min(v["cell"]))
        case "name":
            return "{ship.name}", lambda s, v: titles[v["ship"].kind]
        case "steps":
            text, value = variable("steps")
        case "heading":
            text, value = variable("direction")
        case "own ship":
            text, value = _hits_on_an_own_ship(scope.variant)
        case "word":
            words = scope.words
            text, value = variable(pick(draw, words.numbers + words.truths + words.directions))
        case "number":
            text, value = number(draw, scope, 1)
        case "direction":
            text, value = direction(draw, scope, 1)
        case "truth":
            text, value = draw(truths(scope, 0))
    return "{" + text.replace('"', r"\"") + "}", value


def _text(draw, scope):
    parts = [_part_of_text(draw, scope) for _ in range(pick(draw, [1, 1, 2, 3]))]
    text = "".join(text for text, _ in parts)
    return f'"{text}"', lambda s, v: "".join(spoken(value(s, v)) for _, value in parts)


def _near(draw, scope):
    """Mostly a few cells by the one struck, since a large place would end a game at once."""
    if not scope.places or not scope.has_words or pick(draw, [True, False, False]):
        return place(draw, scope, 1)
    grid = scope.grid
    usual = [
        variable("cell"),
        ("sides(cell)", lambda s, v: grid.sides(v["cell"])),
        ("cell | around(cell)", lambda s, v: v["cell"] | grid.around(v["cell"])),
        ("ray(cell, left)", lambda s, v: grid.ray(v["cell"], "left")),
    ]
    return pick(draw, usual + [("ship", lambda s, v: v["ship"].cells)] * len(scope.ships))


def _on_a_secret(draw, scope):
    """A simple condition on the player's fleet or on a variable, which not every listener knows."""
    options = [(f"{w} % 2 == 0", lambda s, v, w=w: v[w] % 2 == 0) for w in scope.words.numbers]
    if scope.places:

        def near_own(s, v):
            return bool(scope.grid.around(v["cell"]) & cells_of(v["own"]))

        options += [("touches(cell, own)", near_own)] * 3
        for word in scope.words.places:
            options.append((f"overlaps(cell, {word})", lambda s, v, w=word: bool(v["cell"] & v[w])))
    return pick(draw, options)


def _small_number(draw, scope, span):
    text, value = number(draw, scope, 1)
    return f"({text} % {span} - 1)", lambda s, v: value(s, v) % span - 1


def _new_value(draw, scope, word, start):
    is_usual = pick(draw, [True, False])
    if isinstance(start, bool):
        return (f"not {word}", lambda s, v: not v[word]) if is_usual else draw(truths(scope, 1))
    if isinstance(start, int):
        step = f"{word} + 1", lambda s, v: v[word] + 1
        return step if is_usual else _small_number(draw, scope, 5)
    text, cells = _near(draw, scope)
    return (f"{word} | ({text})", lambda s, v: v[word] | cells(s, v)) if is_usual else (text, cells)


def _to_roll_among(draw, scope, start):
    """A place or a range. One that may be empty reads the game, or it would be a load error."""
    if isinstance(start, frozenset):
        return _near(draw, scope)
    match pick(draw, ["fixed", "fixed", "round", "any"]):
        case "fixed":
            ranges = {"1..2": range(1, 3), "1..6": range(1, 7), "-1..two": range(-1, 3)}
            return constant(*pick(draw, (ranges | {"3..3": range(3, 4)}).items()))
        case "round":
            return "round..2", lambda s, v: range(v["round"], 3)
        case "any":
            text, most = _small_number(draw, scope, 4)
            return f"round % 2..{text}", lambda s, v: range(v["round"] % 2, most(s, v) + 1)


def _to_repair(draw, scope):
    """Mostly a place that has damage in it."""
    usual = [
        variable("everywhere"),
        variable("own_shot"),
        ("first(union(s.damage for s in own))", lambda s, v: _first_wound(v["own"])),
    ]
    return pick(draw, usual) if pick(draw, [True, True, False]) else _near(draw, scope)


def _first_wound(ships):
    return frozenset(sorted(cell for ship in ships for cell in ship.damage)[:1])


def _action(draw, scope, variables, word):
    """`variables` are those that it may change."""
    match word:
        case "say" | "tell":
            expression = _text(draw, scope)
        case "reveal" | "expose" | "strike" | "backfire":
            expression = _near(draw, scope)
        case "set":
            changed = pick(draw, variables)
            expression = _new_value(draw, scope, changed.name, changed.start)
            return Action(word, f"set {changed.name} = {expression[0]}", expression, changed.name)
        case "roll":
            changed = pick(draw, _not_conditions(variables))
            expression = _to_roll_among(draw, scope, changed.start)
            return Action(word, f"roll {changed.name} in {expression[0]}", expression, changed.name)
        case "repair":
            expression = _to_repair(draw, scope)
        case "shoot":
            count = pick(draw, [None] + [None, 2, 2, "any", "any"] * scope.has_words)
            if count == "any":
                expression = _small_number(draw, scope, 4)
            else:
                expression = constant(str(count or ""), count or 1)
            return Action(word, f"shoot again {expression[0]}".strip(), expression)
        case "skip":
            return Action(word, "skip turn")
        case "win" | "lose":
            return Action(word, word)
    return Action(word, f"{word} {expression[0]}", expression)


def _not_conditions(variables):
    return [each for each in variables if not isinstance(each.start, bool)]


def _barred_when_held_back(shots, event, reads):
    is_ability = any(ability.name == event for ability in shots.abilities)
    barred = set()
    if event in shots.by_name and not (is_ability and reads != READS_ALL):
        barred |= {"set"}
    if event in shots.by_name and not (is_ability and reads == READS_STEADY):
        barred |= {"roll"}
    return barred if reads == READS_STEADY else barred | {"repair"}


def _allowed(shots, plan, event, reads, is_off):
    """The actions that a line may have, and the variables that they may change."""
    variables, barred = shots.variables, set()
    if event == "turn":
        barred |= set(ACTIONS) - AT_THE_START_OF_A_TURN
    if shots.is_held_back and not is_off:
        if reads != READS_STEADY and not plan.is_reckless:
            variables = [each for each in variables if each.name not in STEADY]
        if event != "turn":
            barred |= NOT_WHEN_HELD_BACK | {"win", "lose"}
            # A reckless line leaves out only what no line of its event may have.
            at_best = READS_STEADY if event in shots.by_name else reads
            barred |= _barred_when_held_back(shots, event, at_best if plan.is_reckless else reads)
    barred |= set() if variables else {"set"}
    barred |= set() if _not_conditions(variables) else {"roll"}
    extras = [word for word in ("roll", "repair") if word in plan.extras]
    if any(ability.name == event for ability in shots.abilities):
        extras = [*extras, *extras, "set"]
    words = PLAIN_ACTIONS if plan.is_plain else ACTIONS + extras * 6
    return [word for word in words if word not in barred], variables


def _scope(draw, variant, shots, plan, event, reads):
    words = words_of(shots, plan, reads)
    moves_a_ship = any(m.name == event for m in shots.ship_moves)
    has_cell = event != "turn" and all(a.name != event or a.aim for a in shots.abilities)
    if event != "turn":
        words = words.plus(truths=shots.by_name, places=["area"] * 2 * has_cell)
    if moves_a_ship:
        words = with_a_heading(words)
    return scope_of(
        draw,
        variant,
        in_shots=True,
        places=("cell",) * has_cell,
        ships=("ship",) * (moves_a_ship or event in ("hit", "sunk", "defeat")),
        words=NO_WORDS if plan.is_plain else words,
        sees_ships=reads == READS_ALL,
    )


@st.composite
def lines(draw, variant, shots, plan, event=None):
    """A line for the event, or for any."""
    is_plain = plan.is_plain
    others = [
        "miss",
        "hit",
        "turn",
        "turn",
        *shots.by_name,
        *[m.name for m in shots.ship_moves] * 3,
    ]
    event = event or pick(draw, CELL_EVENTS + others * (not is_plain))
    is_also = not is_plain and pick(draw, [False, False, True])
    inherits = not is_also and pick(draw, [False, False, True])
    is_off = pick(draw, [False] * 11 + [True])
    never_runs = is_off or (event in shots.by_name and shots.by_name[event].is_off)
    reads = dict(plan.reads).get(event, READS_ALL)
    if plan.is_reckless and event in shots.by_name:
        reads = pick(draw, [READS_STEADY, READS_KNOWN, READS_KNOWN, READS_ALL])
    scope, words = _scope(draw, variant, shots, plan, event, reads), []
    allowed, variables = _allowed(shots, plan, event, reads, never_runs)
    for _ in range(pick(draw, [1, 2, 2, 3, 4] + [0, 1] * inherits)):
        words.append(
            pick(draw, [w for w in allowed if w not in ONCE_IN_A_LINE.intersection(words)])
        )
    sorts = ["none"] * 4 + ["any"] * 2 + ["name"] * len(scope.ships) + ["on"]
    sorts += ["secret"] * 4 * bool(plan.extras and not is_plain)
    # Else most games with such a line would be over before they had begun.
    sorts += ["late"] * 12 * ("win" in words or "lose" in words)
    match "off" if is_off else pick(draw, sorts):
        case "off":
            condition = switched_off(draw, scope)
        case "on":
            condition = constant("calm", True)
        case "none":
            condition = ALWAYS
        case "any":
            condition = draw(truths(scope, 1))
        case "secret":
            condition = _on_a_secret(draw, scope)
        case "name":
            condition = is_named(draw, scope, *variable("ship"))
        case "late":
            last = pick(draw, [1, 2, 4])
            condition = f"round > {last}", lambda s, v: v["round"] > last
    actions = [_action(draw, scope, variables, word) for word in words]
    head = f"{'also ' * is_also}on {event}" + f" if {condition[0]}" * (condition is not ALWAYS)
    written = ["inherited"] * inherits + [action.text for action in actions]
    return Line(f"{head}: {', '.join(written)}", is_also, event, condition, actions, inherits)
