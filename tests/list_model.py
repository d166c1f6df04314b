"""A plain model of a game with house rules, by docs/combining.md.

It shares no code with the engine. A ruleset is a `State`, and a statement changes it. Statements
are few and small, since what is under test is which of them stand, and in what order.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

from tests.board_model import Grid
from tests.oracle import Kind, Variant
from tests.shot_block import Line, Shots, Weapon

SETTINGS = {
    "width": 10,
    "height": 10,
    "land": lambda height: frozenset(),
    "touch": "touch: anywhere",
    "per_turn": Shots.per_turn[1],
    "limit": None,
    "announce": "each",
}


class Misfit(Exception):
    """The ruleset is refused, for another cause than a clash."""


class Clashing(Exception):
    """The ruleset is refused, for clashes on the words that are its arguments."""


class Says(NamedTuple):
    """A setting or a name. If it `inherits`, its `value` is a function of the old one."""

    word: str
    text: str
    value: object
    inherits: bool = False


class Drops(NamedTuple):
    word: str

    @property
    def text(self):
        return f"drop {self.word}"


class DropsLines(NamedTuple):
    event: str

    @property
    def text(self):
        return f"drop on {self.event}"


class Rule(NamedTuple):
    """`test` takes the ships by their kind's name, or as `ships` and `decoys`, and the grid."""

    test: Callable
    needs: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class File:
    """`parents` are the game that it extends, and then any house rules."""

    name: str
    parents: tuple["File", ...]
    statements: tuple
    preamble: str = ""

    @property
    def text(self):
        extends = ", ".join(parent.name for parent in self.parents)
        lines = [f"ruleset {self.name}", extends and f"extends {extends}", self.preamble]
        for each in self.statements:
            lines.append(f"shots {{ {each.text} }}" if isinstance(each, Line) else each.text)
        return "\n".join(filter(None, lines))

    @property
    def chain(self):
        """From its root to itself, for a file that extends at most one other."""
        return [*self.parents[0].chain, self] if self.parents else [self]

    def extends(self, other):
        return other in self.chain[:-1]

    def of(self, *sorts):
        return [each for each in self.statements if isinstance(each, sorts)]

    def removes(self, line):
        """Whether it drops or hides this line of a file that it extends."""
        drops = [each.event for each in self.of(DropsLines)] + [d.word for d in self.of(Drops)]
        ends = [own.event for own in self.of(Line) if is_final(own)]
        return line.event in drops or (line.event in ends and not line.is_also)


def has_if(line):
    return " if " in line.text.partition(":")[0]


def is_final(line):
    return not (line.is_also or line.inherits or has_if(line))


@dataclass
class State:
    """`clashes` has the statements that disagree on each word that nothing has decided so far."""

    values: dict = field(default_factory=lambda: dict(SETTINGS))
    lines: list = field(default_factory=list)
    clashes: dict = field(default_factory=dict)

    def of(self, sort):
        return {word: value for word, value in self.values.items() if isinstance(value, sort)}

    def say(self, statement):
        word = statement.word
        if not statement.inherits:
            self.values[word] = statement.value
            self.clashes.pop(word, None)
        elif word in self.values and not (word in SETTINGS and word in self.clashes):
            self.values[word] = statement.value(self.values[word])

    def drop(self, word):
        if self.values.pop(word, None) is None:
            raise Misfit
        self.clashes.pop(word, None)
        self.drop_lines(word)

    def drop_lines(self, event):
        self.clashes.pop(f"on {event}", None)
        self.lines = [line for line in self.lines if line.event != event]

    def add_lines(self, lines):
        for line in filter(is_final, lines):
            self.clashes.pop(f"on {line.event}", None)
            self.lines = [old for old in self.lines if old.is_also or old.event != line.event]
        plain, also = ([x for x in lines if x.is_also == is_also] for is_also in (False, True))
        self.lines = plain + self.lines + also


def lay_child(state, file):
    for drop in file.of(DropsLines):
        if all(line.event != drop.event for line in state.lines):
            raise Misfit
        state.drop_lines(drop.event)
    for drop in file.of(Drops):
        state.drop(drop.word)
    for statement in file.of(Says):
        state.say(statement)
    state.add_lines(file.of(Line))


def lay_house_rules(state, game, entries):
    files = [file for entry in entries for file in entry.chain[1:] if file not in game.chain]
    files = list(dict.fromkeys(files))
    for file in files:
        for drop in file.of(DropsLines):
            state.drop_lines(drop.event)
    for word in dict.fromkeys(each.word for file in files for each in file.of(Says, Drops)):
        _lay_word(state, word, files)
    _lay_lines(state, files)


def _lay_word(state, word, files):
    said = [(f, each) for f in files for each in f.of(Says, Drops) if each.word == word]
    given = [(f, each) for f, each in said if isinstance(each, Says) and not each.inherits]
    drops = [(f, each) for f, each in said if isinstance(each, Drops)]
    if drops and (word in state.values or not given):
        state.drop(word)
    # A file that drops a name and gives it anew says the latter.
    outright = dict(drops) | dict(given)

    def stands(file):
        return not any(other.extends(file) for other in outright)

    standing = [each for file, each in outright.items() if stands(file)]
    for each in (each for each in standing if isinstance(each, Says)):
        state.say(each)
    if len({each.text for each in standing}) > 1:
        state.clashes[word] = standing
    for file, each in said:
        if isinstance(each, Says) and each.inherits and stands(file):
            state.say(each)


def _lay_lines(state, files):
    left = [
        (file, line)
        for file in files
        for line in file.of(Line)
        if not any(other.extends(file) and other.removes(line) for other in files)
    ]

    def must_wait(at):
        """For a line on the same event that its own entry tries first."""
        file, line = waiting[at]
        rivals = [(n, other) for n, (other, x) in enumerate(waiting) if x.event == line.event]
        return any(other.extends(file) or (other is file and n < at) for n, other in rivals)

    def rank(at):
        file, line = waiting[at]
        return 0 if has_if(line) else 1 if line.inherits else 2, -files.index(file)

    waiting, tried = [(file, line) for file, line in left if not line.is_also], []
    while waiting:
        free = [at for at in range(len(waiting)) if not must_wait(at)]
        tried.append(waiting.pop(min(free, key=rank))[1])
    state.add_lines(tried + [line for _, line in left if line.is_also])
    for a, b in combinations(filter(is_final, tried), 2):
        if a.event == b.event and a.text != b.text:
            state.clashes[f"on {a.event}"] = [a, b]


def lay_settings(state, settings):
    """As `params=` takes them."""
    if "touch" in settings and "gap" in settings:
        raise Misfit
    for key, value in sorted(settings.items(), key=lambda pair: pair[0] != "fleet"):
        rivals = [getattr(each, "value", None) for each in state.clashes.get(key, ())]
        if key == "fleet":
            _replace_fleet(state, value)
        elif key in ("touch", "gap"):
            state.say(Says("touch", "", f"{key}: {value}"))
        elif key == "per_turn":
            state.say(Says(key, "", lambda s, v, shots=value: shots))
        elif key in SETTINGS or key in state.of(int):
            if None in rivals and key not in SETTINGS:
                continue  # A param's value does not say whether it is dropped.
            state.say(Says(key, "", value))
        elif key in state.of(Kind):
            state.values[key] = state.values[key]._replace(fewest=value, most=value)
            if len({kind and kind._replace(fewest=0, most=0) for kind in rivals}) == 1:
                del state.clashes[key]
        else:
            raise Misfit


def _replace_fleet(state, lengths):
    for word, kind in state.of(Kind).items():
        rivals = [each.value for each in state.clashes.get(word, ()) if isinstance(each, Says)]
        if not any(each.is_decoy for each in (kind, *rivals)):
            state.drop(word)
    for length in lengths:
        count = lengths.count(length)
        state.values[f"ship{length}"] = Kind(f"ship{length}", (length,), "", count, count)


def state_of(entries, own, settings):
    """`own` is the file that extends the entries, if the list has one."""
    (game, *house_rules), state = entries, State()
    for file in game.chain:
        lay_child(state, file)
    if any(not entry.parents for entry in house_rules):
        raise Misfit
    lay_house_rules(state, game, house_rules)
    if own:
        lay_child(state, own)
    lay_settings(state, settings)
    if state.clashes:
        raise Clashing(*state.clashes)
    _refuse_misfits(state)
    return state


def _refuse_misfits(state):
    kinds, weapons = state.of(Kind), state.of(Weapon)
    needed = {word for rule in state.of(Rule).values() for word in rule.needs}
    needed |= {line.event for line in state.lines} - {"miss", "hit", "sunk"}
    needed |= {"bonus" for line in state.lines if "bonus" in line.text}
    again = any(action.word == "shoot" for line in state.lines for action in line.actions)
    if (
        not needed <= {*kinds, *weapons, *state.of(int)}
        or all(kind.is_decoy for kind in kinds.values())
        or (again and state.values["announce"] != "each")
    ):
        raise Misfit


def meaning_of(state, order):
    """A variant and its shots. `order` has the kinds' names, whose order the manual leaves open."""
    values, kinds = state.values, tuple(state.values[word] for word in order)
    grid = Grid(values["width"], values["height"])

    def on_ships(rule):
        def test(s, v):
            named = {word: [x for x in s if x.kind == n] for n, word in enumerate(order)}
            named["ships"] = [x for x in s if not kinds[x.kind].is_decoy]
            named["decoys"] = [x for x in s if kinds[x.kind].is_decoy]
            return rule.test(named, grid)

        return "", test

    def with_the_board(function):
        return lambda s, v: function(s, v | {"grid": grid, "bonus": values.get("bonus")})

    rules = tuple(map(on_ships, state.of(Rule).values()))
    variant = Variant(grid, values["land"](grid.height), kinds, values["touch"], rules)
    shots = replace(
        Shots(),
        per_turn=("", values["per_turn"]),
        limit=values["limit"],
        announce=values["announce"],
        weapons=tuple(
            weapon._replace(covers=("", with_the_board(weapon.covers[1])))
            for weapon in state.of(Weapon).values()
        ),
        lines=tuple(
            line._replace(condition=("", with_the_board(line.condition[1]))) for line in state.lines
        ),
    )
    return variant, shots
