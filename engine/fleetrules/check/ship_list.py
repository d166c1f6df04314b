"""A board that is given as a list of ships: the placements that it means, and its faults.

An entry may give a ship's cells, its two ends, or a start and a direction, with or without a kind.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.check.cover import STEPS_FOR_AN_EXPLANATION
from fleetrules.check.known_ships import KnownShip, cover_of, match_kinds
from fleetrules.check.repair_search import Reading
from fleetrules.check.report import Violation
from fleetrules.check.violations import shapeless, violation, violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Drawn, Placement, in_order
from fleetrules.errors import BoardError, InputError, Undecided
from fleetrules.formats.board import SHIP_FORMS, Board, ListedShip, located
from fleetrules.formats.ship_cells import meanings
from fleetrules.formats.ship_lines import plain_name
from fleetrules.geometry.masks import mask_of, union
from fleetrules.wording import a_kind, choices, plural, shorten

_SWAPPED = {"right": "down", "down": "right", "left": "up", "up": "left"}


def kinds_named(compiled: Compiled, name: str) -> list[int]:
    """The kind with this name, or else all that have it as their title."""
    kinds = list(enumerate(compiled.kinds))
    if exact := [k for k, kind in kinds if kind.name == name]:
        return exact
    return [k for k, kind in kinds if plain_name(name) in map(plain_name, (kind.name, kind.title))]


def no_such_kind(compiled: Compiled, name: str) -> str:
    """The message for a name that no kind has."""
    hint = choices(name, [kind.name for kind in compiled.kinds])
    return f"no ship kind named `{shorten(name)}`; {hint}"


@dataclass
class _Entry(KnownShip):
    """One ship of the list. Its `cells` are those on the board, while `size` counts them all."""

    size: int
    listed: ListedShip
    # The kinds that its name allows, which are all if it has none.
    named: Sequence[int]

    @property
    def overhangs(self) -> bool:
        return self.cells.bit_count() < self.size


class ShipList:
    """A board's list of ships under one ruleset. `places` has the cells of each entry."""

    def __init__(self, compiled: Compiled, board: Board) -> None:
        self.compiled, self._board = compiled, board
        self._entries = [self._located_entry(ship) for ship in board.ships or ()]
        self.places = [entry.cells for entry in self._entries]
        self.occupied = union(self.places)
        self._placements = [ship for entry in self._entries for ship in entry.placements]
        # Whether no ship overhangs or shares a cell.
        self._has_all_cells = self.occupied.bit_count() == sum(e.size for e in self._entries)
        if self._entries and not self.occupied:
            # Nothing shows that these are the ruleset's labels at all.
            first = self._entries[0].listed
            raise self._error(first, compiled.labels.refusal(first.cells[0].partition(":")[0]))

    @property
    def is_foreign(self) -> bool:
        """Whether it names kinds or cells that the ruleset lacks."""
        return any(entry.overhangs or not entry.named for entry in self._entries)

    def _error(self, ship: ListedShip, message: str) -> BoardError:
        return located(self._board.file, ship.line or self._board.line, message)

    def _located_entry(self, ship: ListedShip) -> _Entry:
        try:
            return self._entry(ship)
        except InputError as error:
            raise self._error(ship, str(error)) from None

    def _entry(self, ship: ListedShip) -> _Entry:
        compiled, topology = self.compiled, self.compiled.topology
        kinds = kinds_named(compiled, ship.kind) if ship.kind else range(len(compiled.kinds))
        vital = mask_of(map(compiled.labels.cell, ship.vital or ()))
        entries, only_length = [], partial(self._only_length, ship, kinds)
        for spots in meanings(ship, compiled.labels, compiled.largest_ship, only_length):
            if len(set(spots)) < len(spots):
                raise InputError(f"the ship at {ship.cells[0]} lists one of its cells twice")
            cells = topology.place(spots)
            fits = kinds and cells.bit_count() == len(spots)
            known = KnownShip.on(compiled, cells, kinds).placements if fits else []
            same = [placement for placement in known if vital in (0, placement.vital)]
            exact = [placement for placement in same if ship.kind and placement.vital == vital]
            entries.append(_Entry(cells, exact or same, len(spots), ship, kinds))
        fitting = [entry for entry in entries if entry.placements] or entries[:1]
        fitting = [entry for entry in fitting if entry.size == ship.length] or fitting
        entry = fitting[0]
        is_open = entry is not entries[0] and len({each.cells for each in fitting}) > 1
        if is_open and topology.wrap != "none":
            raise InputError(
                "more than one ship across the joins has these ends; give all its cells"
            )
        if ship.length not in (None, entry.size):
            raise InputError(
                f"this ship has the length {ship.length}, but its cells make {entry.size}; "
                + SHIP_FORMS
            )
        return entry

    def _only_length(self, ship: ListedShip, kinds: Sequence[int]) -> int:
        """The length of a ship that has only a start and a direction, which its kind must tell."""
        lengths = {size for kind in kinds for size in self.compiled.sizes[kind]}
        if len(lengths) != 1 or not all(self.compiled.line_directions[k] for k in kinds):
            is_shared = ship.kind and len(kinds) > 1
            why = f", as `{shorten(ship.kind or '')}` names several kinds" if is_shared else ""
            raise InputError(
                f"a start and a direction do not tell the cells of the ship at {ship.cells[0]}"
                f"{why}; give its length, its two ends, or all of its cells"
            )
        return lengths.pop()

    def layouts(self, budget: Budget, steps: float = inf) -> Iterator[tuple[Placement, ...]]:
        """The valid layouts. There are several only if kinds or vital cells are left out."""
        is_crowded = any(ship.reach & self.occupied != ship.cells for ship in self._placements)
        if is_crowded or not self._has_all_cells or self.occupied & self.compiled.barred:
            return iter(())
        cover = cover_of(self.compiled, self._entries)
        return cover.layouts(self.compiled.ruleset.rules, budget, steps)

    def drawn(self) -> Drawn | None:
        """The ships as put down on the board. None if one overhangs or shares a cell."""
        return Drawn(self.occupied, self._placements) if self._has_all_cells else None

    def refuse_unknown_kinds(self) -> None:
        for entry in self._entries:
            if not entry.named:
                raise self._error(entry.listed, self._fault(entry).message)

    def is_valid_if_turned(self) -> bool:
        """Whether a short search finds a layout once across and down are swapped.

        That is so for a list from a program whose other labels name the rows.
        """
        if all(entry.listed.direction or entry.size == 1 for entry in self._entries):
            ships = [entry.listed for entry in self._entries]
            swapped = [s._replace(direction=s.direction and _SWAPPED[s.direction]) for s in ships]
            with contextlib.suppress(BoardError, Undecided):
                turned = ShipList(self.compiled, replace(self._board, ships=swapped))
                return next(turned.layouts(UNLIMITED, STEPS_FOR_AN_EXPLANATION), None) is not None
        return False

    def violations(self) -> list[Violation]:
        """The reasons against the list. Kinds that it leaves out are chosen to give the fewest."""
        compiled = self.compiled
        by_pools = not any(entry.listed.kind for entry in self._entries)
        fleets = cover_of(compiled, self._entries).some_layouts(()) if self._has_all_cells else []
        if options := [violations_of(compiled, Reading(ships), by_pools) for ships in fleets]:
            return min(options, key=len)
        # A ship that names its kind has the first claim to it, and one with a fault the last.
        entries = sorted(self._entries, key=lambda e: (not e.listed.kind, not e.placements))
        kinds = match_kinds(compiled.counts, [self._kinds_it_may_be(entry) for entry in entries])
        ships, unplaced = [], []
        for number, entry in enumerate(entries):
            if entry.placements:
                ships.append(entry.as_kind(kinds.get(number)))
            elif number in kinds or (entry.listed.kind and entry.named):
                unplaced.append(kinds.get(number, entry.named[0]))
        faults = [self._fault(entry) for entry in entries if not entry.placements]
        reading = Reading(in_order(ships), unplaced=unplaced)
        return faults + violations_of(compiled, reading, by_pools)

    def _kinds_it_may_be(self, entry: _Entry) -> list[int]:
        sizes, is_named = self.compiled.sizes, entry.listed.kind
        return entry.kinds or [k for k in entry.named if is_named or entry.size in sizes[k]]

    def _fault(self, entry: _Entry) -> Violation:
        """Why an entry is no placement."""
        compiled, name = self.compiled, entry.listed.kind
        if name and not entry.named:
            return violation(compiled, "extra", no_such_kind(compiled, name), entry.cells)
        name = name and compiled.kinds[entry.named[0]].noun
        if entry.overhangs:
            beyond = plural(entry.size - entry.cells.bit_count(), "cell")
            where = shorten(" ".join(entry.listed.cells).upper())
            message = f"the {name or 'ship'} at {where} has {beyond} off the board"
            return violation(compiled, "off_board", message, entry.cells)
        if not name:
            return shapeless(compiled, [entry.cells])
        where = compiled.labels.describe(entry.cells)
        subject = f"the cell at {where} is" if entry.size == 1 else f"the cells at {where} are"
        message = f"{subject} not the shape of {a_kind(name)}"
        return violation(compiled, "shape", message, entry.cells)
