"""What a reply's words give away, worked out from the ruleset's own `on` lines."""

import re
from collections.abc import Sequence
from functools import lru_cache

from fleetrules.budget import Budget
from fleetrules.compile.conditions import Condition, PerShip, Tally, classify
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.language.evaluate import Scene
from fleetrules.model.terms import Compare, Const, Reads, SceneValue, Term, Type, negated
from fleetrules.play.sea import Line, ShipAtSea, ShotRules, default_reply
from fleetrules.search.conflicts import Conflicts

_HIDDEN = Reads.OWN | Reads.DAMAGE


def _parts(line: Line, event: str) -> Sequence[str | Term]:
    return (line.source and line.source.say) or (default_reply(event),)


def _at(term: Term, cell: int) -> Term:
    """A term with `cell` filled in, so that it reads like a rule."""

    def fill(part: Term) -> Term:
        is_cell = isinstance(part, SceneValue) and part.name == "cell"
        return Const(part.span, Type.PLACE, 1 << cell) if is_cell else part

    return term.transform(fill)


class Clues:
    """It errs only towards doubt: what it cannot work out, it takes to be possible."""

    def __init__(self, shot_rules: ShotRules) -> None:
        self.shot_rules = shot_rules
        self.problem: Problem = problem_of(shot_rules.compiled, Budget())
        self.conflicts = Conflicts(self.problem)
        self._patterns = {
            id(line): re.compile(
                "".join(
                    re.escape(p) if isinstance(p, str) else "(.*?)" for p in _parts(line, event)
                ),
                re.DOTALL,
            )
            for event, lines in shot_rules.lines.items()
            for line in lines
        }
        self.may_be_hit = lru_cache(4096)(self._may_be_hit)
        self.about_miss = lru_cache(4096)(self._about_miss)
        self.beside = lru_cache(None)(self._beside)

    def _beside(self, cell: int) -> int:
        """The placements that keep other ships off the cell without covering it."""
        near = self.shot_rules.compiled.spread(1 << cell)
        return self.conflicts.covering(near) & ~self.conflicts.over[cell]

    def _may_be_hit(self, say: str, may_win: bool) -> bool:
        events = ("sunk", "hit", "defeat") if may_win else ("sunk", "hit")
        return any(self.may_say(event, say, None) for event in events)

    def may_say(
        self, event: str, say: str, cell: int | None, ship: ShipAtSea | None = None
    ) -> bool:
        """Whether the event could get this reply: at this cell, or at any if it is None."""
        scene = Scene()
        scene.cell, scene.ship = 1 << (cell or 0), ship
        for line in self.shot_rules.lines[event]:
            condition = line.source.condition if line.source else None
            is_known = condition is None or (cell is not None and condition.is_local)
            if is_known and line.applies and not line.applies(scene):
                continue
            parts = _parts(line, event)
            if cell is not None and all(isinstance(p, str) or p.is_local for p in parts):
                matches = line.say(scene) == say
            else:
                matches = bool(self._patterns[id(line)].fullmatch(say))
            if matches or is_known:
                return matches
        return False

    def _about_miss(self, cell: int, say: str) -> list[Condition]:
        """What a miss with these words says about the ships round it."""
        facts: list[Term] = []
        matching: list[list[Term]] = []
        for line in self.shot_rules.lines["miss"]:
            condition = line.source.condition if line.source else None
            if found := self._patterns[id(line)].fullmatch(say):
                matching.append([*facts, *filter(None, [condition])])
                terms = [part for part in _parts(line, "miss") if isinstance(part, Term)]
                if len(terms) == 1 and terms[0].type is Type.NUMBER and found[1].isdecimal():
                    number = Const(terms[0].span, Type.NUMBER, int(found[1]))
                    matching[-1].append(Compare(number.span, "==", terms[0], number))
            if condition is None:
                break
            facts.append(negated(condition))
        usable = (
            [fact for fact in matching[0] if not fact.reads & _HIDDEN] if len(matching) == 1 else []
        )
        found_conditions = (
            c for f in usable for c in classify(_at(f, cell), self.problem.grounder, Budget())
        )
        return [c for c in found_conditions if isinstance(c, PerShip | Tally)]


@lru_cache(maxsize=8)
def clues_of(shot_rules: ShotRules) -> Clues:
    return Clues(shot_rules)
