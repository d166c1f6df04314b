"""Works out what each player can come to do in a game: get a shot, use a tool, defeat a rival.

`lint` reports what they cannot, and `options` asks whether a ruleset can be played at all.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.players import filled
from fleetrules.model.ruleset import Ruleset, Shots, Tool
from fleetrules.model.terms import Compare, Const, Reads, Term, Type
from fleetrules.proofs.reachability import BestCase
from fleetrules.search.chooser import find
from fleetrules.wording import numbered


class Layouts(NamedTuple):
    """The valid layouts of one fleet, and one of them."""

    problem: Problem
    example: Sequence[Placement]


class Stalemate(NamedTuple):
    """The players whose team can defeat no rival, and those whom no rival can defeat."""

    harmless: list[int]
    unbeatable: list[int]


def reads_player(shots: Shots) -> bool:
    """Whether the rules of play can tell one player from another."""
    return any(term.reads & Reads.PLAYER for term in shots.terms())


def ends_otherwise(shots: Shots) -> bool:
    """Whether a game can be won without `defeat`: by its score at a `limit`, or by an action."""
    return shots.limit is not None or bool(shots.actions("win", "lose"))


class Prospects:
    """Answers whether some play can meet a condition. A no is proved, and a yes is not.

    `fleets` has the layouts of each different fleet, under the first player who has it. The methods
    raise Undecided if a search runs out of time.
    """

    def __init__(self, ruleset: Ruleset, fleets: Mapping[int, Layouts]) -> None:
        self._ruleset, self._fleets, shots = ruleset, fleets, ruleset.shots
        self._reads_player, self._tools = reads_player(shots), shots.tools
        self.players = range(shots.players)
        # Players who are alike ask the same questions, and get the very same terms from this.
        self._at_best = cache(self._rewritten)
        self._answers: dict[tuple[Term, int], bool] = {}

    def _rewritten(self, condition: Term, mover: int | None, tool: str | None) -> Term:
        first_use = self._tools[tool] if tool else None
        return BestCase(self._ruleset, mover, first_use).at_best(condition)

    def can_meet(
        self, condition: Term, mover: int, budget: Budget, tool: Tool | None = None
    ) -> bool:
        """Whether it can hold at a move of this player's, before they first use the tool."""
        rivals = self._ruleset.shots.rivals_of(mover)
        return any(self._can_meet(condition, mover, rival, budget, tool) for rival in rivals)

    def _can_meet(
        self, condition: Term, mover: int, rival: int, budget: Budget, tool: Tool | None = None
    ) -> bool:
        name = tool.name if tool else None
        best = self._at_best(condition, mover if self._reads_player else None, name)
        fleet = self._ruleset.alike[rival if condition.reads & Reads.LAYOUT else mover]
        if (best, fleet) not in self._answers:
            problem, example = self._fleets[fleet]
            holds = bool(closure(best, self._ruleset.topology)(Scene(example)))
            if not holds and best.reads:
                holds = find(problem.demanding([best], budget), budget) is not None
            self._answers[best, fleet] = holds
        return self._answers[best, fleet]

    def without_a_shot(self, budget: Budget) -> list[int]:
        """The players whose `per_turn` is never above 0."""
        shots = self._ruleset.shots.per_turn
        has_one = Compare(shots.span, ">", shots, Const(shots.span, Type.NUMBER, 0))
        return [player for player in self.players if not self.can_meet(has_one, player, budget)]

    def stalemate(self, budget: Budget) -> Stalemate:
        """Who is kept from winning or losing because no play meets `defeat`.

        A `defeat` that is plainly false for a player does not count where the game ends otherwise,
        since that is how it is left to its score, or to `win` and `lose`.
        """
        shots, topology = self._ruleset.shots, self._ruleset.topology

        def is_meant(mover: int) -> bool:
            return ends_otherwise(shots) and isinstance(
                filled(shots.defeat, mover, topology), Const
            )

        pairs = [(mover, rival) for mover in self.players for rival in shots.rivals_of(mover)]
        met = [p for p in pairs if is_meant(p[0]) or self._can_meet(shots.defeat, *p, budget)]
        able, beatable = {shots.team_of(mover) for mover, _ in met}, {rival for _, rival in met}
        return Stalemate(
            [player for player in self.players if shots.team_of(player) not in able],
            [player for player in self.players if player not in beatable],
        )


def why_unplayable(compiled: Compiled, budget: Budget) -> str | None:
    """A sentence for a player, or None if nothing stands in the way. Raises Undecided."""
    ruleset, shots, fleets = compiled.ruleset, compiled.ruleset.shots, {}
    for own in compiled.each_fleet:
        own.prepare(budget)
        problem, first = Problem.of(own, budget), own.ruleset.player or 0
        if (choice := find(problem, budget)) is None:
            whose = f" of {numbered('player', ruleset.players_like(first))}"
            fleet = f"The fleet{whose if ruleset.fleets_differ else ''}"
            return f"{fleet} cannot be placed: {problem.obstacle or 'no layout meets the rules'}."
        fleets[first] = Layouts(problem, problem.layout(choice))
    prospects = Prospects(ruleset, fleets)
    if shots.limit == 0 or len(prospects.without_a_shot(budget)) == shots.players:
        return "Nobody could win, since nobody gets a shot."
    if ends_otherwise(shots):
        return None
    harmless, unbeatable = prospects.stalemate(budget)
    if len(unbeatable) == shots.players:
        return "Nobody could win, since no play defeats the fleet."
    if unbeatable:
        whom = numbered("player", unbeatable)
        return f"The game would be one-sided, since no play defeats {whom}."
    if harmless:
        who = numbered("player", harmless)
        return f"The game would be one-sided, since {who} could defeat nobody."
    return None
