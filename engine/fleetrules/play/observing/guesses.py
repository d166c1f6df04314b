"""Runs a ruleset's `on` lines as a player could: without knowing the hidden fleet.

A *guess* supposes one ship on the struck cell, or water. Where a line's condition needs more than
that, the run forks into a branch for true and one for false, and each notes what it has assumed.
Where a line says a value that cannot be worked out, it leaves a *gap* in the text. A guess is
possible if one of its runs says what the player heard.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

from fleetrules.compile.compiled import Compiled
from fleetrules.language.evaluate import spoken
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Action
from fleetrules.model.terms import Reads, Term, Type
from fleetrules.play.actions import Evaluator, Overflow, Step, Value
from fleetrules.play.cases import Cases
from fleetrules.play.observing.facts import Fact, fact_maker
from fleetrules.play.observing.reply_inference import could_be, gaps
from fleetrules.play.scene import ShotScene

# Each fork can double the runs of a guess. Past this many, anything is taken to be possible.
_MOST_RUNS = 64
# What becomes unknown after each of these actions, if the action's own value is unknown.
UNKNOWN_AFTER = {
    **dict.fromkeys(("set", "roll"), Reads.MEMORY),
    **dict.fromkeys(("backfire", "repair"), Reads.OWN | Reads.PROGRESS),
}
# A term that reads none of these tells nothing of the hidden fleet, whatever its value is. If it is
# unknown, that is through a roll or another player's side, which may be anything.
_TELLING = Reads.LAYOUT | Reads.SHIP | Reads.PROGRESS | Reads.USE
# All that a guess may fail to know, if it supposes a ship together with its damage.
ALL_DOUBTS = ~(Reads.SHIP | Reads.DAMAGE | Reads.SLIDE)


class Guess(ShotScene):
    """The scene for one run of the lines without the hidden fleet.

    `doubts` says what the player does not know. A term that reads any of that is not evaluated.
    """

    doubts = Reads.HIDDEN
    # The branches to take, and how many have been taken.
    path: tuple[bool, ...] = ()
    taken = 0
    facts: tuple[Fact, ...] = ()
    # Whether it has assumed or done more with the hidden fleet than `facts` and the scene tell.
    is_vague = False
    # The unknown values that it said and revealed. Each has a fact, whose value `hear` fills in.
    unsaid: tuple[tuple[Term, Fact | None], ...] = ()
    unrevealed: tuple[Fact | None, ...] = ()

    def fork(self) -> bool:
        """Which branch this run takes at its next unknown condition. A new fork takes False."""
        if self.taken == len(self.path):
            self.path += (False,)
        self.taken += 1
        return self.path[self.taken - 1]

    def assume(self, fact: Fact | None, value: Any, may_tell: bool = True) -> None:
        if fact is not None and value is not None:
            self.facts += (fact._replace(value=value),)
        elif may_tell:
            self.is_vague = True

    def hear(self, say: str, revealed: int) -> bool:
        """Whether the run could have given this reply. If so, it fills its gaps from that."""
        if self.revealed & ~revealed or (self.revealed != revealed and not self.unrevealed):
            return False
        if not (could_be(self.said, say) if self.unsaid else "".join(self.said) == say):
            return False
        for fact in self.unrevealed:
            self.assume(fact, None if self.revealed or len(self.unrevealed) > 1 else revealed)
        for term, text in gaps(self.said, say) if self.unsaid else ():
            number = int(text) if text and term.type is Type.NUMBER else None
            self.assume(dict(self.unsaid)[term], number, _may_tell(term))
        return True


def _may_tell(*terms: Term) -> bool:
    return any(term.reads & _TELLING for term in terms)


class _Guesser(Evaluator):
    """An evaluator for a `Guess`. An unknown condition forks, and an unknown value leaves a gap."""

    def _fact(self, term: Term) -> Callable[[Guess], Fact | None]:
        make = fact_maker(term, self.compiled.topology)
        known = term.reads & ~Reads.HIDDEN
        return lambda scene: make(scene) if make and not known & scene.doubts else None

    def _unless_doubted(self, term: Term, known: Value, unknown: Value) -> Value:
        if term.reads & Reads.HIDDEN:
            return unknown
        if not term.reads & ~(Reads.SHIP | Reads.SLIDE):
            return known
        return lambda scene: unknown(scene) if term.reads & scene.doubts else known(scene)

    def value(self, term: Term, action: Action | None = None) -> Value:
        unknown = self._effect(term, action.word) if action else self._condition(term)
        return self._unless_doubted(term, super().value(term), unknown)

    def words(self, term: Term) -> Value:
        return self._unless_doubted(term, super().words(term), self._gap(term))

    def roll(self, action: Action) -> Step:
        return self._unknown_step(action.word, *action.terms)

    def repair(self, action: Action) -> Step:
        return self._unknown_step(action.word, *action.terms)

    def _unknown_step(self, word: str, *terms: Term) -> Value:
        """The step for an action whose effect is not worked out."""
        may_tell, doubts = _may_tell(*terms), UNKNOWN_AFTER.get(word, Reads.NOTHING)

        def step(scene: Guess) -> int:
            scene.is_vague |= may_tell
            scene.doubts |= doubts
            return 0

        return step

    def _condition(self, term: Term) -> Value:
        if isinstance(term, t.Not):
            operand = self.value(term.operand)
            return lambda scene: not operand(scene)
        if isinstance(term, t.Logic):
            combine, parts = all if term.word == "and" else any, [*map(self.value, term.operands)]
            return lambda scene: combine(part(scene) for part in parts)
        fact, may_tell = self._fact(term), _may_tell(term)

        def forked(scene: Guess) -> bool:
            scene.assume(fact(scene), holds := scene.fork(), may_tell)
            return holds

        return forked

    def _effect(self, term: Term, word: str) -> Value:
        if word not in ("reveal", "expose"):
            return self._unknown_step(word, term)
        fact = self._fact(term)

        def nothing(scene: Guess) -> int:
            if word == "reveal":
                scene.unrevealed += (fact(scene),)
            return 0

        return nothing

    def _gap(self, term: Term) -> Value:
        if isinstance(term, t.If) and term.type is Type.TEXT:
            test, then, other = self.value(term.test), *map(self.words, term.children()[1:])
            return lambda scene: then(scene) if test(scene) else other(scene)
        if term.type is Type.TRUTH:
            holds = self.value(term)
            return lambda scene: spoken(bool(holds(scene)))
        fact = self._fact(term)

        def gap(scene: Guess) -> Term:
            # A let is one term wherever it is used, and may have another value each time.
            fresh = copy(term)
            scene.unsaid += ((fresh, fact(scene)),)
            return fresh

        return gap


class Guesses:
    """A ruleset's cases, and the conditions of its moves, made ready to run on a `Guess`."""

    def __init__(self, compiled: Compiled) -> None:
        guesser = _Guesser(compiled)
        self.cases = Cases(guesser)
        self.may_slide: dict[str, Value] = {
            move.name: guesser.value(move.condition) if move.condition else lambda _: True
            for move in compiled.ruleset.shots.moves
        }


def runs(fresh: Callable[[], Guess], play: Callable[[Guess], bool]) -> Iterator[Guess]:
    """Runs `play` on a `fresh` scene for each way through the forks. Yields those that pass."""
    paths: list[tuple[bool, ...]] = [()]
    for _ in range(_MOST_RUNS):
        scene = fresh()
        scene.path = given = paths.pop()
        try:
            if play(scene):
                yield scene
        except Overflow:
            pass  # That would have ended the game.
        paths += [(*scene.path[:at], True) for at in range(len(given), len(scene.path))]
        if not paths:
            return
    scene = fresh()
    scene.is_vague, scene.doubts = True, ALL_DOUBTS
    yield scene
