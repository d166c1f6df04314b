"""Makes `View.log`: an entry with a sentence for each thing that a player has noticed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from fleetrules.geometry.masks import mask_of, union
from fleetrules.play.links import link
from fleetrules.play.log import NO_CELL, LinkedList, Move
from fleetrules.play.observing.cell_notes import scanned
from fleetrules.play.observing.log_notices import Damage, KnownRuling, LogNotice
from fleetrules.play.observing.notices import Answered, OthersMove, Said, about, all_said
from fleetrules.play.observing.observer import LogDigest
from fleetrules.play.scene import NOBODY, ShotScene
from fleetrules.play.shot_rules import ShotRules, has_fixed_area
from fleetrules.play.slides import shifted
from fleetrules.play.telling.results import result
from fleetrules.wording import ended, listing

if TYPE_CHECKING:
    from fleetrules.play.telling.narrator import Narrator

_MoveType = Literal["shot", "weapon", "scan", "ship_move", "ability"]
_Type = Literal[_MoveType, "replies", "turn", "told", "exposed", "backfire", "repair", KnownRuling]


@dataclass(frozen=True, slots=True)
class LogEntry:
    """One thing that has happened in a game, as a player knows it. `str()` gives its `text`.

    Attributes:
        type: A fixed word for what happened, such as `"shot"`. docs/views.md lists them.
        player: The player who did it, or whom it befell. It is None for the end of the game.
        cells: The cells that it is about.
        text: A sentence to show. Its wording may change, so a program should go by `type`.
        sea: The player in whose sea the `cells` are, or None if they are in no one sea.
        move: How many moves the game had by then.
        round: The round in which it happened.
    """

    type: _Type
    player: int | None
    cells: tuple[str, ...]
    text: str
    sea: int | None
    move: int
    round: int

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON."""
        return {
            "type": self.type,
            "player": self.player,
            "cells": list(self.cells),
            "text": self.text,
            "sea": self.sea,
            "move": self.move,
            "round": self.round,
        }


class Log(LogDigest):
    """The digest that lists the entries, in the words of one narrator."""

    entries: LinkedList = None

    def __init__(self, narrator: "Narrator") -> None:
        super().__init__(narrator.rules)
        self._narrator = narrator

    def take(self, notice: LogNotice) -> None:
        for entry in _Telling(self._narrator, notice).entries():
            self.entries = link((self.entries, entry))


@dataclass(frozen=True, slots=True)
class LogBy:
    """Stands for a sort of digest, so that an observer keeps a `Log` for each narrator."""

    narrator: "Narrator"

    def __call__(self, rules: ShotRules) -> Log:
        return Log(self.narrator)


# For each ruling on a player, the verb and the rest of its sentence.
_RULINGS = {
    "lost_turn": ("lose", " a turn."),
    "missed_turn": ("miss", " a turn."),
    "pass": ("have", " no move this turn."),
    "last_turn": ("have", " one last turn, and can still force a draw."),
    "out": ("be", " out."),
    "resign": ("resign", "."),
}


class _Telling:
    """Puts one notice into entries."""

    def __init__(self, narrator: "Narrator", notice: LogNotice) -> None:
        self._narrator, self._rules, self._notice = narrator, narrator.rules, notice
        self._player, self._me = notice.player, narrator.listener

    def entries(self) -> Iterator[LogEntry]:
        notice, seen, heard = self._notice, None, []
        for each in notice.notices:
            if isinstance(each, Answered):
                heard = self._by_sea(each)
            else:
                seen = each
        if notice.ruling:
            yield self._ruling(notice.ruling)
        elif move := notice.move or (seen and _move_seen(seen)):
            is_here = len(heard) == 1 and self._goes_with(move, heard[0])
            yield self._move(move, seen, heard.pop() if is_here else None)
        elif heard:
            yield self._turn(heard.pop())
        yield from map(self._replies, heard)
        if seen:
            yield from self._shown(seen)
        else:
            yield from self._own_changes()

    def _goes_with(self, move: Move, heard: Answered) -> bool:
        """Whether replies go in a move's sentence: they are to it alone, and their sea is clear."""
        (attempt, *more), rules = heard.attempts, self._rules
        if more:
            return False
        # Of others' moves, only what is fired at a third sea is overheard. So a reply that comes
        # with any other move of theirs has been held back from an earlier one.
        if rules.is_fired(move.tool):
            return self._notice.target not in (None, self._me)
        return self._player == self._me and not (rules.has_onlookers and attempt.cells)

    def _entry(self, sort: _Type, text: str, sea: int | None = None, place: int = 0) -> LogEntry:
        notice, cells = self._notice, self._rules.compiled.labels.names(place)
        return LogEntry(sort, self._player, cells, text, sea, notice.number, notice.round)

    def _by_sea(self, heard: Answered) -> list[Answered]:
        seas = dict.fromkeys(attempt.before.rival for attempt in heard.attempts)
        if len(seas) == 1:
            return [heard]
        return [part for sea in seas for part in about(sea, [heard]) if isinstance(part, Answered)]

    def _ruling(self, what: KnownRuling) -> LogEntry:
        if what == "end":
            return replace(self._entry(what, result(self._narrator, self._notice)), player=None)
        verb, rest = _RULINGS[what]
        return self._entry(what, self._narrator.does(self._player, verb) + rest)

    # Moves.

    def _move(self, move: Move, seen: OthersMove | None, heard: Answered | None) -> LogEntry:
        rules, narrator, notice = self._rules, self._narrator, self._notice
        sort, sea, place = _type_of(rules, move), notice.target, notice.struck
        verb, rest = narrator.move(move, sea, notice.slid)
        clauses = [f"{narrator.does(self._player, verb)} {rest}"]
        if seen and seen.cells:
            sea, place = self._me, mask_of(seen.cells)
            clauses += self._suffered(move, seen)
        elif seen and seen.elsewhere:
            sea, place = seen.elsewhere
            clauses.append(f"strikes {narrator.cells(place)}{narrator.in_sea(sea)}")
        elif not rules.is_fired(move.tool):
            sea, place = (None, 0) if move.cell == NO_CELL else (self._player, _ends(rules, move))
        else:
            place = _covered(rules, heard) if heard else place
            is_known = heard or (sea is not None and self._me in (self._player, sea))
            if sort == "weapon" and is_known and not place:
                clauses.append(f"{narrator.verb(self._player, 'strike')} nothing")
            place = place or (_area(rules, move) if sort == "scan" else 1 << move.cell)
        text = listing(clauses)
        text = self._with_replies(text, heard, move) if heard else f"{text}."
        if sort == "shot" and not seen and rules.compiled.ruleset.land >> move.cell & 1:
            text += " That cell is land."
        return self._entry(sort, text, sea, place)

    def _suffered(self, move: Move, seen: OthersMove) -> list[str]:
        """Clauses for what another's move did in the listener's sea."""
        is_aim = self._rules.is_fired(move.tool) and list(seen.cells) == [move.cell]
        if clauses := self._damage(self._notice.damage, with_cells=not is_aim):
            return clauses
        if "miss" not in seen.effects:
            return ["does no more damage"]
        if self._notice.target is None or not self._rules.is_fired(move.tool):
            return ["misses your ships"]
        return ["misses"]

    def _damage(self, ships: Iterable[Damage], with_cells: bool) -> list[str]:
        clauses = []
        for kind, place, was_afloat, is_afloat in ships:
            verb, ship = "hits", f"your {self._narrator.kind(kind)}"
            if not was_afloat:
                ship = f"the wreck of {ship}"
            elif not is_afloat:
                found = self._rules.compiled.ruleset.kinds[kind]
                # A decoy of one cell is most often a mine, which nobody would say is sunk.
                is_a_trap = found.is_decoy and all(len(s.cells) == 1 for s in found.shapes)
                verb = "hits" if is_a_trap else "sinks"
            at = f" at {self._narrator.cells(place)}" if with_cells and place else ""
            clauses.append(f"{verb} {ship}{at}")
        return clauses

    # Replies.

    def _replies(self, heard: Answered) -> LogEntry:
        """The entry for replies that were held back, or come from one of several seas."""
        narrator, sea = self._narrator, heard.attempts[0].before.rival
        head = f"The replies to {narrator.whose(heard.player)} turn{narrator.in_sea(sea)}"
        move = None
        if len(heard.attempts) == 1 and not self._rules.holds_replies:
            head, move = f"In {narrator.whose(sea)} sea", heard.attempts[0].move
        text = self._with_replies(head, heard, move, if_silent="nothing is said")
        entry = self._entry("replies", text, sea, _covered(self._rules, heard))
        return replace(entry, player=heard.player)

    def _turn(self, heard: Answered) -> LogEntry:
        shown = union(said.revealed for said in all_said(heard))
        sea = heard.attempts[0].before.rival if shown else None
        return self._entry("turn", self._with_replies("Your turn begins", heard, None), sea, shown)

    def _with_replies(
        self, head: str, heard: Answered, move: Move | None, if_silent: str = ""
    ) -> str:
        """The sentence with the replies and what they reveal. `move` is the one that it names."""
        narrator, replies = self._narrator, all_said(heard)
        words = "; ".join(self._said(heard, move))
        ships = union(said.revealed_ships for said in replies)
        water = union(said.revealed for said in replies) & ~ships
        # Beside other news, such as a sinking, the water is left to the chart.
        sights = self._sights(ships, 0 if words else water)
        words = words or ("" if sights else if_silent)
        text = ended(f"{head}: {words}" if words else head)
        if sights:
            text += f" You see {sights}{narrator.in_sea(replies[0].sea)}."
        return text

    def _said(self, heard: Answered, named: Move | None) -> Iterator[str]:
        """The replies to the uses of tools, and then each other reply once, with its cells."""
        narrator, rules = self._narrator, self._rules
        uses: list[tuple[Move | None, Said]] = [each for each in heard.totals if each[0]]
        uses += [(each.move, each.opening) for each in heard.attempts if each.opening]
        for move, said in uses:
            if said.say and move and move != named:
                yield f"{said.say} for {self._use(move)}"
            elif said.say:
                yield said.say
        for say, count in Counter(said.say for move, said in heard.totals if not move).items():
            if say:
                yield say if count == 1 else f"{say} ({count} times)"
        cells: dict[str, list[int]] = defaultdict(list)
        for attempt in heard.attempts:
            for cell, said in zip(attempt.cells, attempt.replies or (), strict=False):
                cells[said.say].append(cell)
        is_aim = named and rules.is_fired(named.tool) and [*cells.values()] == [[named.cell]]
        for say, struck in cells.items():
            if say and is_aim:
                yield say
            elif say:
                yield f"{say} at {narrator.listed([rules.names[cell] for cell in struck])}"

    def _use(self, move: Move) -> str:
        assert move.tool
        at = f" at {self._rules.names[move.cell]}" if move.tool in self._rules.weapons else ""
        return self._narrator.tool(move.tool) + at

    def _sights(self, ships: int, water: int) -> str:
        sorts = {"a ship" if ships.bit_count() == 1 else "ship cells": ships, "water": water}
        return ", and ".join(f"{w} at {self._narrator.cells(at)}" for w, at in sorts.items() if at)

    # What a move does in the mover's own sea.

    def _shown(self, seen: OthersMove) -> Iterator[LogEntry]:
        narrator, player = self._narrator, self._player
        for told in filter(None, seen.told):
            yield self._entry("told", ended(f"{narrator.does(player, 'tell')} you: {told}"))
        struck = union(change.struck for change in seen.changes)
        if struck:
            # Where the ship has moved too, what is exposed may be from before or after the hit.
            hit = 0 if seen.slide else struck & seen.exposed_ships
            clauses = [f"backfires on their own sea at {narrator.cells(struck)}"]
            if hit:
                clauses.append(f"hits {self._sights(hit, 0)}")
            text = f"{narrator.whose(player, starts=True)} move {', and '.join(clauses)}."
            yield self._entry("backfire", text, player, struck)
        if place := seen.exposed if seen.slide else seen.exposed & ~struck:
            sights = self._sights(place & seen.exposed_ships, place & ~seen.exposed_ships)
            text = f"{narrator.does(player, 'give')} away {sights}."
            yield self._entry("exposed", text, player, place)
        if seen.repaired:
            yield self._repair(seen.repaired)

    def _own_changes(self) -> Iterator[LogEntry]:
        notice = self._notice
        if notice.backfired or notice.damage:
            at = f" at {self._narrator.cells(notice.backfired)}" if notice.backfired else ""
            harm = self._damage(notice.damage, with_cells=notice.backfired.bit_count() > 1)
            text = f"Your move backfires on your own sea{at}."
            text += f" It {listing(harm)}." if harm else ""
            yield self._entry("backfire", text, self._me, notice.backfired)
        if notice.repaired:
            yield self._repair(notice.repaired)

    def _repair(self, place: int) -> LogEntry:
        narrator = self._narrator
        text = f"{narrator.does(self._player, 'repair')} the damage at {narrator.cells(place)}."
        return self._entry("repair", text, self._player, place)


def _move_seen(seen: OthersMove) -> Move | None:
    """Another's move. Of a ship's move or an ability there is only the name."""
    name = seen.slide or seen.ability
    return Move(NO_CELL, name) if name else seen.move


def _type_of(rules: ShotRules, move: Move) -> _MoveType:
    if move.tool is None:
        return "shot"
    if move.tool in rules.weapons:
        return "scan" if rules.weapons[move.tool].scan else "weapon"
    return "ship_move" if move.tool in rules.moves else "ability"


def _ends(rules: ShotRules, move: Move) -> int:
    """The cell of a move in the player's own sea, and for a slide the one that it ends on too."""
    start = 1 << move.cell
    return start | shifted(rules, start, move.direction, move.steps) if move.steps else start


def _covered(rules: ShotRules, heard: Answered) -> int:
    """The cells that these moves have struck, or are known to have scanned."""
    return union(mask_of(each.cells) | scanned(rules, heard, each) for each in heard.attempts)


def _area(rules: ShotRules, move: Move) -> int:
    """The area of a weapon if anyone can tell it, and else the cell that it was aimed at."""
    assert move.tool
    if has_fixed_area(rules.weapons[move.tool]):
        return rules.areas[move.tool](ShotScene(NOBODY), move.cell)
    return 1 << move.cell
