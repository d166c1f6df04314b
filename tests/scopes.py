"""What the strategies for expressions start from: the names in scope, and the fixed places."""

from dataclasses import dataclass, replace
from functools import cache, wraps
from itertools import product
from typing import NamedTuple

from hypothesis import strategies as st

from tests.board_model import name
from tests.oracle import Variant


class Words(NamedTuple):
    """The words for the state of a game that may be read, by their type."""

    numbers: tuple[str, ...] = ()
    truths: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    directions: tuple[str, ...] = ()

    def plus(self, **more):
        return self._replace(**{sort: (*getattr(self, sort), *more[sort]) for sort in more})


NO_WORDS = Words()


@dataclass(frozen=True)
class Scope:
    """The names that stand for a ship and for a place. In `shots` there is `own`, and damage.

    `lone` has the numbers of the kinds that stand for their one ship. `lets` gathers the parts
    that were given names, by sort, and is None if none is to be. With any `words` come `own.KIND`,
    `.damage` and `.vital`. Without `sees_ships`, the fleet under fire may not be read.
    """

    variant: Variant
    ships: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    in_shots: bool = False
    lone: tuple[int, ...] = ()
    lets: dict | None = None
    words: Words = NO_WORDS
    sees_ships: bool = True

    @property
    def has_words(self):
        return any(self.words)

    @property
    def grid(self):
        return self.variant.grid

    @property
    def weight_of_ships(self):
        """How likely a part about one ship is to be drawn."""
        return 3 if self.ships else int(bool(self.lone))

    def without_loops(self):
        ships = tuple(word for word in self.ships if word == "ship")
        places = tuple(word for word in self.places if word == "cell")
        return replace(self, ships=ships, places=places)


def scope_of(draw, variant, **names):
    lone = tuple(n for n, kind in enumerate(variant.kinds) if kind.fewest == kind.most == 1)
    return Scope(variant, lone=lone, lets=pick(draw, [None, None, None, {}]), **names)


def pick(draw, options):
    """Like `sampled_from`, but quicker, as it makes no new strategy for each list of options."""
    options = list(options)
    is_open = any(option != options[0] for option in options)
    return options[draw(_index(len(options))) if is_open else 0]


@cache
def _index(count):
    return st.sampled_from(range(count))


def constant(text, value):
    return text, lambda s, v: value


def variable(word):
    return word, lambda s, v: v[word]


def or_a_let(sort):
    """Now and then names the part, or takes one of its sort that was named before.

    A part between « and » becomes a `let` when the ruleset is written out.
    """

    @wraps(sort)
    def part(draw, scope, *more):
        if scope.lets is None or pick(draw, [True, True, False]):
            return sort(draw, scope, *more)
        earlier, outside = scope.lets.setdefault(sort, []), scope.without_loops()
        if earlier and pick(draw, [True, False]):
            return pick(draw, earlier)
        if sort.__name__ == "ship" and not outside.weight_of_ships:
            return sort(draw, scope, *more)
        text, value = sort(draw, outside, *more)
        earlier.append((f"«{text}»", value))
        return earlier[-1]

    return part


def fixed_place(draw, scope):
    grid = scope.grid
    named = {
        "edge": grid.edge,
        "corners": grid.corners,
        "land": scope.variant.land & grid.cells,
        "home": grid.line(0, 1),
    }
    extremes = {"everywhere": grid.cells, "nowhere": frozenset()}
    match word := pick(draw, ["cell", "row", "column", *named, "box", "map", *extremes]):
        case "row" | "column":
            axis = int(word == "column")
            position = pick(draw, range(1, (grid.height, grid.width)[axis] + 1))
            return constant(f"{word}({position})", grid.line(axis, position))
        case "cell" | "box":
            ends = [pick(draw, sorted(grid.rectangle)) for _ in range(1 if word == "cell" else 2)]
            rows, columns = (range(min(along), max(along) + 1) for along in zip(*ends, strict=True))
            box = frozenset(product(rows, columns))
            return constant(f'"{":".join(map(name, ends))}"', box & grid.cells)
        case "map":
            drawn = frozenset(pick(draw, sorted(grid.rectangle)) for _ in range(4))
            return constant(grid.map(drawn), drawn & grid.cells)
    return constant(word, (named | extremes)[word])
