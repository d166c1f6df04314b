"""Tells a player in plain English how a fleet breaks a house rule.

A reason has the author's text, what the board shows, and the rule as the rulebook has it. This
module brings in `english`, so it is imported only when such a reason is read.
"""

from collections.abc import Iterator, Sequence

from fleetrules import english
from fleetrules.check.culprits import Blame, Fault, FaultFinder, Place
from fleetrules.check.report import some_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import with_ship_variables
from fleetrules.compile.placements import Placement
from fleetrules.language.evaluate import Scene
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Rule
from fleetrules.wording import listing, shorten

# A rule can run to many pages once its lets are written out. The rulebook has the whole of it.
_LONGEST_CLAUSE = 1_000


class HouseReasons:
    """Writes the reasons for one ruleset. Each of its rules is put into words only once."""

    def __init__(self, compiled: Compiled) -> None:
        self._compiled, self._ruleset = compiled, compiled.as_written
        self._clauses: dict[str, str] = {}

    def rule_clause(self, name: str) -> str:
        """The whole of a house rule in the rulebook's words, with no capital or full stop."""
        if name not in self._clauses:
            term = next(rule.term for rule in self._ruleset.rules if rule.name == name)
            self._clauses[name] = shorten(english.clause(term, self._ruleset), _LONGEST_CLAUSE)
        return self._clauses[name]

    def against(self, rule: Rule, scene: Scene) -> Iterator[tuple[str, int]]:
        """The message, and the cells to mark, for each way in which the ships break the rule."""
        stated = f"the rule is that {self.rule_clause(rule.name)}"
        for blame in FaultFinder(self._compiled, scene).blame(rule.term):
            shown = self._shown(blame, scene.ships)
            yield rule.headed(f"{shown}; {stated}" if shown else stated), blame.cells

    def _shown(self, blame: Blame, fleet: Sequence[Placement]) -> str:
        """What the board shows. It is empty if the rule fails whatever the board is."""
        facts = (fact for fault in blame.faults for fact in self._facts(fault))
        shown = ", and ".join(dict.fromkeys(facts))
        # A loop may pick a ship by its `if` alone, and then no fact speaks of that ship. A slot
        # below 0 is of no loop that the author wrote.
        looped = (
            self._name(value, fault)
            for fault in blame.faults
            for slot, value in fault.bound.items()
            if slot >= 0
        )
        if unsaid := [name for name in dict.fromkeys(looped) if name not in shown]:
            who = listing(unsaid)
            return f"for {who}, {shown}" if shown else f"it is broken by {who}"
        # A fact about the fleet as a whole, such as that some ship lies in a corner, names no ship.
        marked = [self._compiled.describe(ship) for ship in fleet if ship.cells & blame.cells]
        if 0 < len(marked) < len(fleet) and not any(name in shown for name in marked):
            return f"{shown} ({some_of(marked, 'and')})"
        return shown

    def _facts(self, fault: Fault) -> Iterator[str]:
        """What is true of a faulty part: the numbers that it compares, or else the part itself."""
        called = {slot: self._name(value, fault) for slot, value in fault.bound.items()}
        span = fault.term.span
        facts: list[tuple[t.Term, bool]] = [
            (t.Compare(span, "==", side, t.Const(span, side.type, value)), True)
            for side, value in fault.values
        ]
        if not facts and not isinstance(fault.term, t.Const):
            facts = [(fault.term, fault.is_true)]
        for fact, holds in facts:
            term, kinds = with_ship_variables(fact, self._compiled.counts)
            named = {slot: self._the_only(kind, fault) for slot, kind in kinds.items()}
            yield shorten(
                english.clause(term, self._ruleset, called | named, holds), _LONGEST_CLAUSE
            )

    def _the_only(self, kind: int, fault: Fault) -> str:
        """The ship of a kind with `count 1`. A faulty fleet may have none of it, or several."""
        ships = [ship for ship in fault.named if ship.kind == kind]
        if len(ships) == 1:
            return self._compiled.describe(ships[0])
        return f"the {'' if ships else 'missing '}{self._compiled.kinds[kind].noun}"

    def _name(self, value: Placement | Place, fault: Fault) -> str:
        if isinstance(value, Placement):
            return self._compiled.describe(value)
        place = t.Const(fault.term.span, t.Type.PLACE, value.cells)
        return value.line or english.clause(place, self._ruleset)
