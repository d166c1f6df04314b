"""Works out whether any play could ever meet a condition of the `shots` block, such as `defeat`.

Such a condition reads the state of a game, but the engines search only layouts. So it is rewritten
for the best case, as a condition on the layout alone. The best case is not simply that everything
has sunk, since "three ships are sunk" holds only midway. Instead, each part that reads the game is
replaced by its own most helpful value: a ship counts as sunk where that helps the condition, and as
unhurt where that helps. A variable gets the lowest or the highest value that its `set` and `roll`
actions can lead to. No bound depends on the order of events, so a repair changes none.

The result holds on every layout on which some play meets the condition. So if no valid layout meets
it, no play does. The converse can fail, as it does for "sunk and not sunk".
"""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import count, product, repeat

from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.players import filled
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Action, Ruleset, ShipMove, Tool
from fleetrules.model.terms import Reads, Term, Type

# All that a term can read which changes during a game.
_PLAY = ~Reads.LAYOUT
# A variable whose bound still moves after this many passes over the actions, as a counter's
# does, is taken to have no bound.
_ROUNDS = 4
# For each argument of these functions, whether the result rises with it (True) or falls (False).
RISES = {
    **dict.fromkeys((words.CELLS, words.ROWS_OF, words.COLUMNS_OF), (True,)),
    **dict.fromkeys((words.MIN, words.MAX, words.OVERLAPS), (True, True)),
    words.INSIDE: (False, True),
}


class _Unbounded(Exception):
    """A part has no highest or lowest value that shows from its form."""


class BestCase:
    """Rewrites conditions on a game as conditions on a layout, by bounding what play can change.

    The bounds are for the moves of `player`, or of anyone if that is None. With `first_use`, they
    cover only the time until the player first uses that tool, so its own lines are left out.
    """

    def __init__(
        self, ruleset: Ruleset, player: int | None = None, first_use: Tool | None = None
    ) -> None:
        self._ruleset, self._player, self._tool, shots = ruleset, player, first_use, ruleset.shots
        unrun = {first_use.name} - set(words.EVENTS) if first_use else set()
        lines = [line for line in shots.lines if line.event not in unrun]
        changes = [action for line in lines for action in line.actions if action.variable]
        # The known bounds of the variables, by name and by whether the bound is the upper one.
        self._limits = {(v.name, up): v.first for v in shots.variables for up in (False, True)}
        for rounds in count():
            before = dict(self._limits)
            for action, upper in product(changes, (False, True)):
                for value in map(self._filled, _extremes(action, upper)):
                    self._widen(action.variable, upper, value, gives_up=rounds >= _ROUNDS)
            if self._limits == before:
                break

    def _filled(self, term: Term) -> Term:
        return term if self._player is None else filled(term, self._player, self._ruleset.topology)

    @cached_property
    def _their_limits(self) -> dict[tuple[str, bool], int]:
        """The bounds of another player's variables, which are those of anyone's at any time."""
        is_general = self._player is None and self._tool is None
        return (self if is_general else BestCase(self._ruleset))._limits

    def _widen(self, name: str, upper: bool, value: Term, gives_up: bool) -> None:
        """Moves a variable's bound to take in a value that it is set to, or drops the bound."""
        if (old := self._limits.get((name, upper))) is None:
            return
        with contextlib.suppress(_Unbounded):
            bound = self._bound(value, upper)
            if not bound.reads:
                new = closure(bound, self._ruleset.topology)(Scene())
                if value.type is Type.PLACE:
                    new = old | new if upper else old & new
                else:
                    new = max(old, new) if upper else min(old, new)
                if new == old or not gives_up:
                    self._limits[name, upper] = new
                    return
        del self._limits[name, upper]

    def at_best(self, condition: Term) -> Term:
        """A condition on layouts that holds wherever some play can meet this condition.

        It is about the fleet under fire if the condition reads that, and else about the mover's.
        """
        if not condition.reads & Reads.LAYOUT:
            condition = condition.transform(self._under_fire)
        return self._bound(self._filled(condition), True)

    def _under_fire(self, term: Term) -> Term:
        """The term with the shooter's own ships replaced by the ships that are shot at."""
        match term:
            case t.SceneValue(name="own"):
                return t.Fleet(term.span, frozenset(range(len(self._ruleset.kinds))))
            case t.OwnFleet():
                return t.Fleet(term.span, term.kinds)
            case t.OwnSole():
                return t.Sole(term.span, term.kind)
        return term

    def _bound(self, term: Term, upper: bool) -> Term:
        """An upper or a lower bound on the term in any play, as a term that reads only the layout.

        True counts as above false, and a place as above the places that lie inside it. Raises
        _Unbounded if no bound is known.
        """
        if not term.reads & _PLAY:
            return term
        try:
            return self._by_form(term, upper)
        except _Unbounded:
            if term.type is Type.NUMBER and not upper and never_negative(term):
                return t.Const(term.span, term.type, 0)
            if term.type is not Type.TRUTH:
                raise
            return t.Const(term.span, Type.TRUTH, upper)

    def _by_form(self, term: Term, upper: bool) -> Term:
        """The bound of a term, built from the bounds of its parts."""

        def each(parts: Iterable[Term], rises: Iterable[bool] = repeat(True)) -> tuple[Term, ...]:
            return tuple(
                self._bound(part, upper == up) for part, up in zip(parts, rises, strict=False)
            )

        match term:
            case t.Attribute(name="hits") if upper and self._ruleset.shots.repeat != "damage":
                return self._bound(replace(term, name="size"), upper)
            case t.Attribute(name="damage"):
                whole = t.CellsOf(term.span, term.ship)
                return self._bound(whole, upper) if upper else t.Const(term.span, term.type, 0)
            case t.Attribute(name="sunk") if upper and (sinks := self._sinks(term.ship)):
                return self._bound(sinks, upper)
            case t.SceneValue(name="round" | "steps") if not upper:
                return t.Const(term.span, term.type, 1)
            case t.SceneValue(name="steps") if isinstance(self._tool, ShipMove):
                return t.Const(term.span, term.type, self._tool.range)
            case t.Remembered() if (term.name, upper) in self._limits:
                return t.Const(term.span, term.type, self._limits[term.name, upper])
            case t.Theirs() if (term.name, upper) in self._their_limits:
                return t.Const(term.span, term.type, self._their_limits[term.name, upper])
            case t.SceneValue(name="player"):
                return t.Const(
                    term.span, term.type, self._ruleset.shots.players - 1 if upper else 0
                )
            case t.Logic():
                return replace(term, operands=each(term.operands))
            case t.Not():
                return replace(term, operand=self._bound(term.operand, not upper))
            case t.Compare() if term.left.type is Type.NUMBER:
                return self._comparison(term, upper)
            case t.Arithmetic(operators=("+" | "-", *_)) | t.SetOperation():
                rises = [True, *(operator != "-" for operator in term.operators)]
                return replace(term, operands=each(term.operands, rises))
            case t.Arithmetic() if "%" not in term.operators and never_negative(term):
                return replace(term, operands=each(term.operands))
            case t.Call() if term.function in RISES:
                return replace(term, args=each(term.args, RISES[term.function]))
            case t.If() if term.type in (Type.NUMBER, Type.TRUTH, Type.PLACE):
                return self._choice(term, upper)
            case t.Fold():
                return self._fold(term, upper)
        raise _Unbounded

    def _sinks(self, ship: Term) -> Term | None:
        """The `sinks` condition for this ship, or None if there is none or it has a loop.

        A loop's variable could capture the variable that `ship` refers to.
        """
        sinks = self._ruleset.shots.sinks
        if sinks is None or any(isinstance(part, t.Fold) for part in sinks.walk()):
            return None

        def for_the_ship(part: Term) -> Term:
            match part:
                case t.SceneValue(name="ship"):
                    return ship
                case t.Attribute(name="sunk"):  # It is tested only on a ship afloat.
                    return t.Const(part.span, Type.TRUTH, False)
            return part

        return sinks.transform(for_the_ship)

    def _comparison(self, term: t.Compare, upper: bool) -> Term:
        def by(operator: str) -> Term:
            left_upper = upper == (operator in (">", ">="))
            try:
                sides = self._bound(term.left, left_upper), self._bound(term.right, not left_upper)
            except _Unbounded:
                return t.Const(term.span, Type.TRUTH, upper)
            return t.Compare(term.span, operator, *sides)

        if term.operator == "==":
            return t.Logic(term.span, "and", (by("<="), by(">=")))
        if term.operator == "!=":
            return t.Logic(term.span, "or", (by("<"), by(">")))
        return by(term.operator)

    def _choice(self, term: t.If, upper: bool) -> Term:
        branches = self._bound(term.then, upper), self._bound(term.otherwise, upper)
        if not term.test.reads & _PLAY:
            return t.If(term.span, term.test, *branches)
        if term.type is Type.TRUTH:
            return t.Logic(term.span, "or" if upper else "and", branches)
        if term.type is Type.PLACE:
            return t.SetOperation(term.span, ("|" if upper else "&",), branches)
        return t.If(term.span, t.Compare(term.span, ">" if upper else "<", *branches), *branches)

    def _fold(self, term: t.Fold, upper: bool) -> Term:
        word, body, clauses = term.word, term.body, term.clauses
        if any(clause.over.reads & _PLAY for clause in clauses):
            raise _Unbounded
        filter_reads_play = any(
            test.reads & _PLAY for clause in clauses for test in clause.conditions
        )
        if filter_reads_play and (
            word == "min" or (word in ("sum", "max") and not never_negative(body))
        ):
            raise _Unbounded
        # Looping over more items can only lower `all`, and can only raise the other folds.
        wants_more_items = upper != (word == "all")
        bounded = tuple(
            replace(
                clause,
                conditions=tuple(self._bound(test, wants_more_items) for test in clause.conditions),
            )
            for clause in clauses
        )
        return t.Fold(term.span, word, self._bound(body, upper), bounded)


def _extremes(action: Action, upper: bool) -> list[Term]:
    """Terms among whose values is the highest, or the lowest, that a `set` or a `roll` gives."""
    if action.word == "set" or upper:
        # A range that turns out empty gives its first end, so that may be the higher one.
        return action.terms
    low = action.terms[0]
    return [t.Const(low.span, Type.PLACE, 0) if low.type is Type.PLACE else low]


def never_negative(term: Term) -> bool:
    match term:
        case t.Const():
            return bool(term.value >= 0)
        case t.KindValue():
            return all(number >= 0 for number in term.values)
        case t.Arithmetic():
            return "-" not in term.operators and all(map(never_negative, term.operands))
        case t.If():
            return never_negative(term.then) and never_negative(term.otherwise)
        case t.Fold():
            return never_negative(term.body)
        case t.Call(function=words.MIN):
            return all(map(never_negative, term.args))
        case t.Call(function=words.MAX):
            return any(map(never_negative, term.args))
        case t.Call(function=function):
            return function in (words.CELLS, words.DISTANCE, words.ABS, *words.BOUNDS.values())
    return isinstance(term, t.Attribute | t.Count)
