"""Parses and writes moves in the form that players type: `B2`, `bomb@B2` and `sail@B2>B4`."""

import json

from fleetrules import limits
from fleetrules.errors import InputError, MoveError
from fleetrules.geometry.masks import lowest
from fleetrules.play.log import Move
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.slides import shifted, ways_from
from fleetrules.wording import choices, shorten


def parse(rules: ShotRules, move: str) -> Move:
    if not isinstance(move, str):
        raise MoveError(f"a move is text such as `B2`, not {shorten(repr(move))}")
    if plain := rules.plain_shots.get(move):
        return plain
    typed, at, cells = move.rpartition("@")
    if not at:
        if rules.moves and ">" in move and rules.compiled.labels.find(move) is None:
            example = _example(rules, next(iter(rules.moves)))
            raise MoveError(f"a ship's move has its name first: `{example}`")
        if (alone := move.strip()) in rules.tools and rules.compiled.labels.find(move) is None:
            raise MoveError(f"say where, as in `{_example(rules, alone)}`")
        return rules.plain_shots[rules.names[_cell(rules, cells)]]
    name = typed
    if name not in rules.tools:
        name = {tool.casefold(): tool for tool in rules.tools}.get(typed.strip().casefold(), "")
    if name in rules.moves:
        return _slide(rules, name, cells)
    if name not in rules.weapons:
        what = "weapon or move" if rules.moves else "weapon"
        raise MoveError(f"no {what} named `{shorten(typed)}`; {choices(typed, rules.tools)}")
    return Move(_cell(rules, cells), name)


def text_of(rules: ShotRules, move: Move) -> str:
    """The move as `parse` reads it."""
    start = rules.names[move.cell]
    if move.tool is None:
        return start
    if not move.steps:
        return f"{move.tool}@{start}"
    end = rules.names[lowest(shifted(rules, 1 << move.cell, move.direction, move.steps))]
    ends = f"{start}>{end}"
    # Labels may have a `>` of their own. Spaces then show which one is the move's.
    if ends.count(">") > 1 and len(rules.compiled.labels.ends(ends, ">")) > 1:
        ends = f"{start} > {end}"
    return f"{move.tool}@{ends}"


def is_recorded_as(rules: ShotRules, value: object, recorded: object) -> bool:
    """Whether a record has this JSON value. A record may spell a cell such as `-3,2` as `-32`."""
    if recorded == value:
        return True
    respelt = rules.compiled.labels.run_together(json.dumps(value, ensure_ascii=False))
    return bool(recorded == json.loads(respelt))


def _cell(rules: ShotRules, text: str) -> int:
    try:
        cell = rules.compiled.labels.cell(text)
    except InputError as error:
        raise MoveError(str(error)) from None
    if rules.topology.holes >> cell & 1:
        raise MoveError(f"{rules.names[cell]} is outside the board's outline")
    return cell


def _example(rules: ShotRules, tool: str) -> str:
    cells = rules.topology.cells[: 2 if tool in rules.moves else 1]
    return f"{tool}@{'>'.join(rules.names[cell] for cell in cells)}"


def _slide(rules: ShotRules, name: str, text: str) -> Move:
    if ">" not in text:
        raise MoveError(f"a ship's move says from where to where, as in `{_example(rules, name)}`")
    readings = rules.compiled.labels.ends(text, ">")
    if len(readings) > 1:
        raise MoveError(
            f"`{shorten(text)}` can be read in several ways, since the labels have a `>` too; "
            "put spaces round the one between the two cells"
        )
    ends = readings[0] if readings else text.split(">", 1)
    start, end = (_cell(rules, each.strip()) for each in ends)
    for direction, steps, to in ways_from(rules, start, limits.SIDE):
        if to == end:
            return Move(start, name, direction, steps)
    if start == end:
        raise MoveError(f"the ship on {rules.names[start]} must move by at least one cell")
    raise MoveError(
        f"{rules.names[start]} to {rules.names[end]} is no straight line across the cells' sides"
    )
