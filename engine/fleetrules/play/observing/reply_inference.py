"""Works out whether a reply's words mean a hit or a sinking, from the lines that could say them.

No word is known in advance, so this works for replies in any language. What a line says is text
with *gaps* for values, and a gap matches any text that a value of its type could be. A reply is
matched part by part, keeping the set of positions in it that the parts so far can end at.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from fleetrules.compile.compiled import Compiled
from fleetrules.model import terms as t
from fleetrules.model.line_order import Tried, tried
from fleetrules.model.ruleset import OnLine, Ruleset
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import DIRECTIONS
from fleetrules.play.replies import Meaning

# What a line says: pieces of text, and a term for each gap.
Parts = Sequence[str | Term]

# How many replies have their meanings cached. Replies with values in them can be without number.
_CACHE_SIZE = 4096


def _texts(term: Term) -> list[str] | None:
    """Every text that the term can be said as, or None if there are too many to list."""
    match term:
        case t.If(type=Type.TEXT):
            return [*(_texts(term.then) or ()), *(_texts(term.otherwise) or ())]
        case t.Const(type=Type.TEXT):
            return [term.value]
        case t.KindValue(type=Type.TEXT):
            return list(term.values)
    return {Type.TRUTH: ["true", "false"], Type.DIRECTION: list(DIRECTIONS)}.get(term.type)


def _ends_of(part: str | Term, text: str, start: int) -> Iterable[int]:
    """The positions at which one part can end, if it starts at `start` in the text."""
    if (options := [part] if isinstance(part, str) else _texts(part)) is not None:
        return [start + len(option) for option in options if text.startswith(option, start)]
    if isinstance(part, str) or part.type is not Type.NUMBER:
        return range(start, len(text) + 1)
    first = start + text.startswith("-", start)
    digits = list(takewhile("0123456789".__contains__, text[first:]))
    return range(first + 1, first + len(digits) + 1)


def _ends(parts: Parts, text: str, starts: set[int]) -> set[int]:
    for part in parts:
        is_number, ends = not isinstance(part, str) and part.type is Type.NUMBER, set[int]()
        for start in sorted(starts):
            # A number that starts among the digits of an earlier one can end nowhere new.
            if not (is_number and start in ends and not text.startswith("-", start)):
                ends.update(_ends_of(part, text, start))
        starts = ends
    return starts


def could_be(parts: Parts, text: str) -> bool:
    """Whether some values in the gaps would make these parts the text."""
    # Following a moving fleet asks this thousands of times a game, mostly of parts with no gap.
    if len(words := [part for part in parts if isinstance(part, str)]) == len(parts):
        return "".join(words) == text
    return len(text) in _ends(parts, text, {0})


def gaps(parts: Parts, text: str) -> list[tuple[Term, str | None]]:
    """Each gap with the text that fills it, or None if that is unsure. The parts must match."""
    starts = [{0}]
    for part in parts[:-1]:
        starts.append(_ends([part], text, starts[-1]))
    # Going backwards, a part keeps the places after which the rest of the text matches too.
    ends, found = {len(text)}, []
    for part in reversed(parts):
        spans = [(s, e) for s in starts.pop() for e in _ends_of(part, text, s) if e in ends]
        ends = {start for start, _ in spans}
        if not isinstance(part, str):
            fillings = {text[start:end] for start, end in spans}
            found.append((part, fillings.pop() if len(fillings) == 1 else None))
    return found[::-1]


def _said(line: OnLine) -> Parts:
    return next((action.values for action in line.actions if action.word == "say"), ())


def _could_say(lines: Tried, text: str) -> bool:
    reached: set[int] = set()
    for line in filter(_said, lines.plain):
        reached |= _ends(_said(line), text, {0})
        if line.condition is None:
            break  # Even if it inherits, its words take the place of any later line's.
    for line in filter(_said, lines.also):
        further = _ends((" ", *_said(line)), text, reached)
        reached = further if line.condition is None else reached | further
    return len(text) in reached


def kinds_to_sink(ruleset: Ruleset) -> frozenset[int] | None:
    """If `defeat` is just that all ships of some kinds are sunk, those kinds."""
    match ruleset.shots.defeat:
        case t.Fold(
            word="all",
            body=t.Attribute(name="sunk", ship=t.Variable()),
            clauses=(t.Clause(over=t.Fleet(kinds=kinds), conditions=conditions),),
        ):
            for condition in conditions:
                match condition:
                    case t.OfKind(ship=t.Variable()):
                        kinds &= condition.kinds
                    case t.Not(operand=t.OfKind(ship=t.Variable(), kinds=others)):
                        kinds -= others
                    case _:
                        return None
            return kinds
    return None


class Meanings:
    """Finds whether a reply's words mean a hit, and whether a sinking. Call `of`, which caches."""

    def __init__(self, compiled: Compiled) -> None:
        ruleset = compiled.ruleset
        shots, needed = ruleset.shots, kinds_to_sink(ruleset) or frozenset()
        self._lines = {event: tried(shots, event) for event in ("miss", "hit", "sunk", "defeat")}
        self._defeat_afloat = tried(shots, "defeat", sinks=False)
        self._needs_all = len(needed) == len(ruleset.kinds)
        self._needs_some = any(ruleset.kinds[kind].fewest for kind in needed)
        self.of = lru_cache(_CACHE_SIZE)(self._of)

    def _of(self, text: str, may_win: bool, is_alone: bool) -> Meaning:
        """The meaning of the words. `may_win` says that the shot may have defeated the fleet.

        `is_alone` says that no other cell was struck since `defeat` was last found false.
        """
        misses, hits, sinks = (_could_say(self._lines[e], text) for e in ("miss", "hit", "sunk"))
        if may_win:
            sinks |= _could_say(self._lines["defeat"], text)
            if self._needs_all:
                sinks |= _could_say(self._defeat_afloat, text)  # It has hit a wreck.
            elif not (is_alone and self._needs_some):
                hits |= _could_say(self._defeat_afloat, text)
        return Meaning(_agreed(hits or sinks, misses), _agreed(sinks, hits or misses))


def meanings_by_sea(compiled: Compiled) -> list[Callable[[str, int, bool], Meaning]]:
    """`Meanings.of` for the fleet of each player."""
    players = range(compiled.ruleset.shots.players)
    return [compiled.for_player(player).derived(Meanings).of for player in players]


def _agreed(yes: bool, no: bool) -> bool | None:
    return None if yes == no else yes
