"""Parses and writes moves in the form that players type.

The forms are `B2`, `bomb@B2`, `sail@B2>B4`, and the bare name of an ability that has no `aim`. A
player's number may stand in front as the target: `2:B2`.
"""

import json
import re

from fleetrules import limits
from fleetrules.errors import InputError, MoveError
from fleetrules.play.log import NO_CELL, Move
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.slides import end_of, ways_from
from fleetrules.wording import choices, listing, shorten, suggest

_TARGETED = re.compile(r"\s*([0-9]{1,3})\s*:(.*)", re.DOTALL)
_TARGETED_WITHOUT_COLON = re.compile(r"\s*([0-9]{1,3})\s+(\S+)\s*")


def parse(rules: ShotRules, move: str) -> Move:
    if not isinstance(move, str):
        raise MoveError(f"a move is text such as `B2`, not {shorten(repr(move))}")
    if plain := rules.plain_shots.get(move) or rules.targeted_shots.get(move):
        return plain
    try:
        # Labels may have a `:` of their own, and then a cell's name is not read as having a target.
        if (found := _TARGETED.fullmatch(move)) and rules.compiled.labels.find(move) is None:
            return _without_a_target(rules, found[2].strip())._replace(target=int(found[1]))
        return _without_a_target(rules, move)
    except MoveError as error:
        raise MoveError(_typing_mistake(rules, move.strip()) or str(error)) from None


def _typing_mistake(rules: ShotRules, move: str) -> str | None:
    """The message for a move that cannot be read, if it is one of the usual slips."""
    find = rules.compiled.labels.find
    targeted = _TARGETED.fullmatch(move)
    rest = targeted[2].strip() if targeted else move
    for text in (move, rest):
        if ":" in text and (cell := find(text.replace(":", ","))) is not None:
            return f"a cell's name has no colon; write that cell as `{rules.names[cell]}`"
    if targeted and not rest:
        first = rules.names[rules.topology.cells[0]]
        return f"say where, as in `{move + first if rules.names_targets else first}`"
    spaced = _TARGETED_WITHOUT_COLON.fullmatch(move)
    if rules.names_targets and spaced and find(spaced[2].rpartition("@")[2]) is not None:
        return f"a colon follows the player's number, as in `{spaced[1]}:{shorten(spaced[2])}`"
    if rest.isalpha() and not _tool_named(rules, rest) and suggest(rest, rules.abilities):
        return no_such_tool(rules, rest)
    return None


def _without_a_target(rules: ShotRules, move: str) -> Move:
    typed, at, cells = move.rpartition("@")
    if not at:
        if not rules.tools or rules.compiled.labels.find(move) is not None:
            return Move(cell_named(rules, move))
        if rules.moves and ">" in move:
            example = _example(rules, next(iter(rules.moves)))
            raise MoveError(f"a ship's move has its name first: `{example}`")
        if not (name := _tool_named(rules, move)):
            return Move(cell_named(rules, move))
        cells = ""
    elif not (name := _tool_named(rules, typed)):
        raise MoveError(no_such_tool(rules, typed))
    if name in rules.abilities and not rules.abilities[name].aim:
        if cells.strip():
            raise MoveError(f"{name} is aimed at no cell; type just `{name}`")
        return Move(NO_CELL, name)
    if not at:
        raise MoveError(f"say where, as in `{_example(rules, name)}`")
    return (
        _slide(rules, name, cells) if name in rules.moves else Move(cell_named(rules, cells), name)
    )


def _tool_named(rules: ShotRules, typed: str) -> str | None:
    """The ruleset's own string for the name, so that no pickle shows how it was typed."""
    if (name := typed.strip()) in rules.tools:
        return rules.tools[name].name
    return {tool.casefold(): tool for tool in rules.tools}.get(name.casefold())


def no_such_tool(rules: ShotRules, typed: str) -> str:
    """The message for a name that is no weapon, move or ability of the ruleset."""
    sorts = {"weapon": True, "move": rules.moves, "ability": rules.abilities}
    what = listing([sort for sort, has_some in sorts.items() if has_some], "or")
    return f"no {what} named `{shorten(typed)}`; {choices(typed, rules.tools)}"


def text_of(rules: ShotRules, move: Move) -> str:
    """The move as `parse` reads it."""
    if move.target is not None:
        return f"{move.target}:{text_of(rules, Move(*move[:-1]))}"
    if move.tool is None:
        return rules.names[move.cell]
    if move.cell == NO_CELL:
        return move.tool
    start = rules.names[move.cell]
    if not move.steps:
        return f"{move.tool}@{start}"
    end = rules.names[end_of(rules, move)]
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


def cell_named(rules: ShotRules, text: str) -> int:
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
    start, end = (cell_named(rules, each.strip()) for each in ends)
    for direction, steps, to in ways_from(rules, start, limits.SIDE):
        if to == end:
            return Move(start, name, direction, steps)
    if start == end:
        raise MoveError(f"the ship on {rules.names[start]} must move by at least one cell")
    raise MoveError(
        f"{rules.names[start]} to {rules.names[end]} is no straight line across the cells' sides"
    )
