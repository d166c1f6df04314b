"""Puts the reason for a step into words, for `solve --explain`."""

from typing import assert_never

from fleetrules.formats.given import MEANINGS
from fleetrules.geometry.masks import bits, lowest, union
from fleetrules.puzzles.reasoning.notes import Deduction, Notes, Why
from fleetrules.puzzles.reasoning.sites import Quota
from fleetrules.wording import a_kind, listing

# More sites than this are counted, not named.
_SITES_NAMED = 4


def reason_for(step: Deduction, notes: Notes) -> str:
    """Why the step holds. The notes must be as they were before it."""
    is_by_rules = _looked_at(step, notes) & notes.with_room() & ~notes.free
    reason = _reason(step, notes)
    return f"by the house rules, {reason}" if is_by_rules else reason


def _looked_at(step: Deduction, notes: Notes) -> int:
    """The sites that the step would have had to reckon with, were they free."""
    if step.why is Why.QUOTA:
        kinds = notes.sites.quotas[step.subject].kinds
        return union(group.sites for group in notes.sites.groups if kinds[0] in group.kinds)
    cells = {Why.THROUGH: [step.subject], Why.UNCOVERED: bits(step.water)}.get(step.why, [])
    return union(notes.sites.over[cell] for cell in cells)


def _reason(step: Deduction, notes: Notes) -> str:
    labels = notes.compiled.labels
    match step.why:
        case Why.TOTAL:
            return _total(step, notes)
        case Why.NEIGHBOURS:
            return _neighbours(step, notes)
        case Why.WHOLE_SHIP:
            return f"{labels.describe(notes.sites.cells[step.subject])} is a whole ship"
        case Why.THROUGH if step.fails:
            return f"no ship that is left can lie on {labels.name[step.subject]}"
        case Why.THROUGH if step.found and notes.sites.cells[lowest(step.found)].bit_count() == 1:
            return f"{labels.name[step.subject]} can only be {MEANINGS['o']}"
        case Why.THROUGH:
            return f"the ship on {labels.name[step.subject]} {_where(step, notes)}"
        case Why.QUOTA:
            return _quota(step, notes)
        case Why.UNCOVERED:
            return "no ship that is left can lie there"
        case Why.FLEET_CELLS if step.fails:
            return "the board can no longer have as many ship cells as the fleet"
        case Why.FLEET_CELLS if step.water:
            return "all of the fleet's cells are found"
        case Why.FLEET_CELLS:
            return "the fleet needs every cell that is left"
        case Why.FINISHED:
            return "the board is full, and breaks the rules"
        case Why.TRIAL:
            supposed = "water" if step.ships else "a ship"
            return f"{supposed} at {labels.name[step.subject]} leads to a contradiction"
        case Why.SEARCH:
            return "no trial of one cell helps, but a search finds no other way"
        case _:
            assert_never(step.why)


def _total(step: Deduction, notes: Notes) -> str:
    labels = notes.compiled.labels
    names = [f"row {r}" for r in labels.rows_from_top] + [f"column {c}" for c in labels.columns]
    line = next(line for line in notes.lines if line.number == step.subject)
    name, lacking = names[line.number], line.total - (line.cells & notes.ships).bit_count()
    if step.fails:
        return f"{name} {'is over' if lacking < 0 else 'cannot reach'} its total of {line.total}"
    if step.ships:
        return f"{name} needs every cell that is left for its total of {line.total}"
    return f"{name} has met its total of {line.total}"


def _neighbours(step: Deduction, notes: Notes) -> str:
    compiled, mark = notes.compiled, notes.marks.get(step.subject)
    cell = compiled.labels.name[step.subject]
    if mark is None and step.fails:
        return f"no ship on {cell} fits the cells round it"
    if mark is None:
        return f"other ships keep clear of the one on {cell}"
    kinds, kind_of = compiled.kinds, compiled.marks.kind_of
    part = MEANINGS.get(mark) or f"part of {a_kind(kinds[kind_of[mark]].noun)}"
    if step.fails:
        return f"{cell} is {part}, which does not fit the cells round it"
    if mark == "=" and step.ships:
        return f"{cell} is {part}, with one way to run"
    return f"{cell} is {part}"


def _quota(step: Deduction, notes: Notes) -> str:
    quota = notes.sites.quotas[step.subject]
    (one, several), has_more = _nouns(quota, notes), bool(quota.sites & notes.found)
    if step.needed > 1:
        ships = f"{step.needed} more {several}" if has_more else f"{step.needed} {several}"
    else:
        ships = f"{'one more' if has_more else 'the'} {one}"
    return f"there is no room for {ships}" if step.fails else f"{ships} {_where(step, notes)}"


def _nouns(quota: Quota, notes: Notes) -> tuple[str, str]:
    """What to call one of the quota's ships, and several.

    They go by their size where no other ship has it, since a puzzle's own fleet has no names.
    """
    kinds = notes.compiled.kinds
    sizes = [{len(shape.cells) for shape in kind.orientations} for kind in kinds]
    own = set[int]().union(*(sizes[kind] for kind in quota.kinds))
    if len(own) == 1 and not any(own & s for k, s in enumerate(sizes) if k not in quota.kinds):
        return f"ship of {min(own)}", f"ships of {min(own)}"
    noun = listing([kinds[kind].noun for kind in quota.kinds], "or")
    return noun, f"{noun} ships"


def _where(step: Deduction, notes: Notes) -> str:
    places = sorted({notes.sites.cells[site] for site in bits(step.sites)}, key=bits)
    if len(places) > _SITES_NAMED:
        return f"can lie on only {len(places):,} spots, which all agree on this"
    joiner = "and" if len(places) == step.needed else "or"
    return f"can lie only at {listing(list(map(notes.compiled.labels.describe, places)), joiner)}"
