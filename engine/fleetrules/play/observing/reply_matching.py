"""Tests which guesses about a struck cell fit the reply that the player heard.

A belief asks whether water could have got the reply, and which ships could have. The answer comes
from the ruleset's own lines. Whatever all of the fitting guesses have in common is then known.
"""

from collections.abc import Callable, Sequence

from fleetrules.model.terms import Reads
from fleetrules.play import moves
from fleetrules.play.cases import Answer, Case, Cases
from fleetrules.play.observing.facts import Fact
from fleetrules.play.observing.guesses import ALL_DOUBTS, UNKNOWN_AFTER, Guess, Guesses, runs
from fleetrules.play.observing.notices import Answered, Attempt, Said
from fleetrules.play.observing.placements import Placements
from fleetrules.play.replies import NOTHING_STRUCK
from fleetrules.play.scene import ShotScene
from fleetrules.play.ships import Ship, ShipAtSea, ship_at
from fleetrules.play.shot_rules import ShotRules

NO_REPLY = Said("", 0, 0, NOTHING_STRUCK, 0)


class ReplyMatcher:
    """Matches guesses against the replies of one volley, one reply after another.

    For each reply, call `begin` or `turn_to`. Then test guesses with `fits_water`, `fits_ship` or
    `fitting`, and call `conclude`. From reply to reply it keeps the player's variables up to date,
    for as long as all fitting guesses agree on them.
    """

    # Whether the facts concluded are all that the replies tell, besides which guesses fit.
    is_complete = True

    def __init__(self, rules: ShotRules, notice: Answered, may_win: bool) -> None:
        self._rules, self._may_win, first = rules, may_win, notice.attempts[0]
        # What the lines may read, but the player does not know.
        self._doubts = self._unknown_before = notice.doubts
        self._attempt, self._variables = first, first.before.variables
        self._cell = self._area = self._shot = 0
        self._said: Said | None = None
        # The guesses that fit this reply. Of a fixed answer, only what it earns and loses is kept.
        self._runs: list[Guess] = []
        self._fixed: set[tuple[int, bool]] = set()

    def doubt_variables(self) -> None:
        self._doubts |= UNKNOWN_AFTER["set"]

    def begin(self, attempt: Attempt, said: Said | None) -> Sequence[Fact]:
        """Start on a move. Returns the facts that follow from the reply to its tool, if any."""
        self._attempt, self._shot, self._said = attempt, attempt.before.shot, said
        rules, move = self._rules, attempt.move
        if move is None:
            self._cell = self._area = 0
            self._run(self._guessing.of_turn, None)
        elif move.tool is None:
            self._area = 1 << move.cell
            return ()
        else:
            moves.aim(rules, scene := ShotScene(attempt.before), move)
            self._cell, self._area = scene.cell, scene.area
            weapon = rules.weapons.get(move.tool)
            if weapon and weapon.covers and weapon.covers.reads & self._unknown_before:
                self._doubts |= Reads.USE
            ship = ship_at(attempt.before.own, scene.cell) if move.steps else None
            self._run(self._guessing.of_use[move.tool], ship)
        return self.conclude()

    def turn_to(self, cell: int, said: Said, shot: int) -> None:
        """Go on to the reply for a struck cell. `shot` has the cells struck before it."""
        self._cell, self._said = 1 << cell, said
        self._shot = shot | self._cell

    def fits_water(self, is_repeat: bool) -> bool:
        return self._fits(lambda cases: cases.of_miss(is_repeat), None)

    def fits_ship(self, ship: ShipAtSea, is_repeat: bool, sinks: bool) -> bool:
        """Whether a hit on this ship could get the reply. `ship` is as it would be afterwards."""
        fits = self._fits(lambda cases: cases.of_hit(is_repeat, sinks, False), ship)
        if self._may_defeat(is_repeat):
            fits |= self._fits(lambda cases: cases.of_hit(is_repeat, sinks, True), ship)
        return fits

    def fitting(
        self,
        ships: int,
        ship_of: Callable[[int, bool], Ship],
        is_repeat: bool,
        sinks: bool,
        is_sunk: bool,
    ) -> int:
        """The placements among `ships` for which `fits_ship` holds.

        `ship_of` gives the ship that a placement's index stands for.
        """
        assert self._said
        fitting, placements = 0, self._rules.compiled.derived(Placements)
        for defeats in (False, True) if self._may_defeat(is_repeat) else (False,):
            if defeats and not is_sunk:
                ships &= ~placements.sunk_at_defeat
            case = self._rules.cases.of_hit(is_repeat, sinks, defeats)
            if case.is_fixed:
                for group, answer in placements.answers(case, is_sunk).get(self._said.say, ()):
                    if group & ships and self._fits_fixed(answer):
                        fitting |= group & ships
                continue
            guessing = self._guessing.of_hit(is_repeat, sinks, defeats)
            # One placement stands for all that the lines cannot tell apart.
            for group in placements.alike(ships, case.traits):
                if self._run(guessing, ShipAtSea(*ship_of(group.bit_length() - 1, is_sunk))):
                    fitting |= group
        return fitting

    def _may_defeat(self, is_repeat: bool) -> bool:
        return self._may_win and (not is_repeat or self._rules.cases.repeats_hurt)

    def _fits(self, case_in: Callable[[Cases], Case], ship: ShipAtSea | None) -> bool:
        case = case_in(self._rules.cases)
        if case.is_fixed:
            return self._fits_fixed(case.fixed_answer(ship))
        return self._run(case_in(self._guessing), ship)

    def _fits_fixed(self, answer: Answer) -> bool:
        if self._said and (answer.say != self._said.say or self._said.revealed):
            return False
        self._fixed.add((answer.again, answer.skip))
        return True

    @property
    def _guessing(self) -> Cases:
        return self._rules.compiled.derived(Guesses).cases

    def _scene(self) -> Guess:
        scene, move = Guess(self._attempt.before), self._attempt.move
        scene.memory, scene.shot, scene.doubts = self._variables, self._shot, self._doubts
        scene.cell, scene.area = self._cell, self._area
        if move:
            scene.using, scene.direction, scene.steps = move.tool, move.direction, move.steps
        return scene

    def _run(self, case: Case, ship: ShipAtSea | None) -> bool:
        """Run the lines in each way that they may go. Returns whether any gets the reply."""
        said = self._said

        def play(scene: Guess) -> bool:
            scene.ship = ship
            case.run(scene)
            return said is None or scene.hear(said.say, said.revealed)

        fitting = list(runs(self._scene, play))
        self._runs += fitting
        return bool(fitting)

    def conclude(self) -> Sequence[Fact]:
        """Finish with a reply. Returns the facts that all of the fitting guesses have assumed."""
        possible, fixed = self._runs, self._fixed
        if not possible and len(fixed) == 1:
            fixed.clear()
            return ()
        self._runs, self._fixed = [], set()
        for again, skip in fixed:
            possible.append(scene := self._scene())
            scene.again, scene.skip = again, skip
        if not possible:  # Where ships move, a belief may have lost the true one.
            self._doubts = ALL_DOUBTS
            return ()
        first, *others = possible
        for run in possible:
            if run.doubts is not self._doubts:
                self._doubts |= run.doubts
            if run.memory != first.memory:
                self.doubt_variables()
            if run.backfired:
                self._doubts |= UNKNOWN_AFTER["backfire"]
            if run.is_vague or _outcome(run) != _outcome(first):
                self.is_complete = False
        self._variables = first.memory
        return [fact for fact in first.facts if all(fact in run.facts for run in others)]


def _outcome(run: Guess) -> tuple[object, ...]:
    """All of a run that bears on what its player sees, besides the reply."""
    effects = run.memory, run.again, run.skip, run.strikes, run.backfired, run.wins, run.loses
    return run.facts, effects
