"""Tells what a player may do in place of a plain shot: weapons, ships' moves and abilities."""

from collections.abc import Iterator

from fleetrules.english import names
from fleetrules.english.groups import Group
from fleetrules.english.phrases import Phrase, as_sentence, capitalised, counted, in_words, times
from fleetrules.english.places import Near, near_the_cell
from fleetrules.english.simplifying import is_never
from fleetrules.geometry.shapes import Offset
from fleetrules.model.line_order import tried
from fleetrules.model.ruleset import Ability, Action, ShipMove, Tool, Weapon
from fleetrules.model.terms import (
    Arithmetic,
    Clause,
    Const,
    OwnFleet,
    Reads,
    Remembered,
    Term,
    Type,
)
from fleetrules.rulebook.book import EMPTY, FILLED, Item, Picture
from fleetrules.rulebook.playing.actions import Case, Cases, Openings, cases_of, told
from fleetrules.rulebook.playing.voice import AIMED_AT, SAME_NAMES, Voice
from fleetrules.wording import spaced

# The parts of the board round a cell, as they lie.
_BLOCK = (
    (Near.DIAGONAL, Near.UP_AND_DOWN, Near.DIAGONAL),
    (Near.ACROSS, Near.CELL, Near.ACROSS),
    (Near.DIAGONAL, Near.UP_AND_DOWN, Near.DIAGONAL),
)
_WHOLE_BLOCK = Near.CELL | Near.AROUND
_AIM = "+"


def items(voice: Voice) -> Iterator[Item]:
    for tool in voice.tools:
        yield _item(Voice(voice.ruleset, _cell_of(tool)), tool)
    weapons = [tool for tool in voice.tools if isinstance(tool, Weapon)]
    if weapons:
        yield Item("weapons", _of_all_weapons(voice, weapons), is_usual=True)
    if weapons and voice.shots.reach:
        yield Item(
            "weapons' reach",
            "The rule on where a shot may go does not bind a weapon.",
            is_explanation=True,
        )
    if len(weapons) < len(voice.tools) and not voice.is_for_two:
        text = (
            "In a move that is fired at nobody, the enemy is the next rival in the order of play."
        )
        yield Item("moves at nobody", text, is_usual=True)


def _cell_of(tool: Tool) -> Phrase:
    if isinstance(tool, Weapon):
        return AIMED_AT
    return Phrase(
        "that cell" if isinstance(tool, Ability) else "the cell by which you name the ship"
    )


def _item(voice: Voice, tool: Tool) -> Item:
    pictures: tuple[Picture, ...] = ()
    if isinstance(tool, Weapon):
        sort, (sentences, pictures) = "weapon", _weapon(voice, tool)
    elif isinstance(tool, ShipMove):
        sort, sentences = "move", _ship_move(voice, tool)
    else:
        sort, sentences = "ability", _ability(voice, tool)
    lines = cases_of(voice, tried(voice.shots, tool.name, is_use=True))
    if cost := _cost(voice, lines):
        sentences.append(f"Each use costs {cost}.")
    elif any(lines):
        sentences.append(told(voice, lines, Openings("Each time you use it,", "If {},")))
    if not isinstance(tool, Weapon):
        sentences.append(_what_others_learn(voice, tool))
    title, name = names.tool_title(voice.ruleset, tool.name), spaced(tool.name)
    if f" {name.casefold()} " not in f" {title} {names.using(voice.ruleset, tool)} ".casefold():
        sentences.append(f'Its short name is "{name}".')
    needs = filter(None, [tool.condition, None if isinstance(tool, ShipMove) else tool.aim])
    if any(is_never(voice.simple(term)) for term in needs):
        sentences, pictures = ["These rules never let you use it."], ()
    key, subject = f"{sort} {tool.name}", names.the_tool(voice.ruleset, tool)
    return Item(key, " ".join(sentences), capitalised(title), pictures=pictures, subject=subject)


def _cost(voice: Voice, lines: Cases) -> str | None:
    """What a use costs, if all that a tool's lines do is take something from a stock."""
    match [*lines.plain, *lines.also]:
        case [Case(None, [Action(word="set", variable=name) as action])]:
            match voice.simple(action.terms[0]):
                case Arithmetic(_, ("-",), (Remembered(name=same), Const(value=price))):
                    stock = names.variable(name, Type.NUMBER)
                    if same == name and price > 0 and stock.is_plural:
                        return f"{in_words(price)} of {stock}"
    return None


def _what_others_learn(voice: Voice, tool: ShipMove | Ability) -> str:
    shows = any(
        voice.has_action(word, tool.name)
        for word in ("tell", "expose", "repair", "backfire", "strike")
    )
    text = f"{voice.others} {'is' if voice.is_for_two else 'are'} told at once that you used it"
    but = ", but otherwise not" if shows else ", but not"
    if isinstance(tool, ShipMove):
        text += f"{but} where the ship was or is"
    elif tool.aim:
        text += f"{but} which cell you chose"
    return as_sentence(text)


def _opening(voice: Voice, tool: Tool, doing: str, condition: Term | None) -> str:
    """The sentence that says when a tool may be used, and how often."""
    before = [] if tool.uses is None else [f"{times(tool.uses)} a game"]
    if condition and not isinstance(voice.simple(condition), Const):
        before.append(f"while {voice.say(condition)}")
    shot = "any shot" if tool.uses is None else "a shot"
    return as_sentence(", ".join([*before, f"you may {doing} in place of {shot}"]))


def _weapon(voice: Voice, weapon: Weapon) -> tuple[list[str], tuple[Picture, ...]]:
    sentences = [_opening(voice, weapon, names.using(voice.ruleset, weapon), weapon.condition)]
    if weapon.aim:
        sentences.append(f"You must aim it at a cell {voice.say(weapon.aim):at}.")
    if weapon.covers:
        area, pictures = _covered(voice, weapon.covers)
    else:
        area, pictures = _drawn(voice, weapon.cells)
    sentences.append(
        f"It does no damage, but scans {area}." if weapon.scan else f"It strikes {area}."
    )
    if any(term.reads & Reads.OWN for term in (weapon.aim, weapon.covers) if term):
        sentences.append(SAME_NAMES)
    return sentences, pictures


def is_drawn(voice: Voice, area: Term) -> bool:
    """Whether an area is the cell aimed at with some of those next to it, and so has a picture."""
    near = near_the_cell(voice.speaker, voice.simple(area))
    return near is not None and Near.CELL in near and near in _WHOLE_BLOCK and len(near) > 1


def _covered(voice: Voice, area: Term) -> tuple[str, tuple[Picture, ...]]:
    near, words = near_the_cell(voice.speaker, voice.simple(area)), voice.say(area).text
    if near is None or not is_drawn(voice, area):
        return words, ()
    if near == _WHOLE_BLOCK:
        return f"3×3 cells, with {AIMED_AT} in the middle", ()
    marks = {part: FILLED for row in _BLOCK for part in row if part in near} | {Near.CELL: _AIM}
    rows = tuple("".join(marks.get(part, EMPTY) for part in row) for row in _BLOCK)
    return words, (Picture(rows, legend={_AIM: AIMED_AT.text}),)


def _drawn(voice: Voice, cells: tuple[Offset, ...]) -> tuple[str, tuple[Picture, ...]]:
    lattice = voice.ruleset.topology.lattice
    height, width = (max(cell[axis] for cell in cells) + 1 for axis in (0, 1))
    if len(cells) == height * width and (height == 1 or not lattice.is_hex):
        if len(cells) == 1:
            return AIMED_AT.text, ()
        if 1 in (height, width):
            line, end = ("row", "leftmost") if height == 1 else ("column", "top")
            return f"{counted(len(cells), 'cell')} in a {line}. You aim at the {end} one", ()
        size = f"a block {in_words(width)} cells wide and {in_words(height)} high"
        size = f"{width}×{height} cells" if width == height else size
        return f"{size}. You aim at the top left one", ()
    filled = set(cells)
    rows = tuple(
        "".join(FILLED if (row, column) in filled else EMPTY for column in range(width))
        for row in range(height)
    )
    words = f"the {counted(len(cells), 'cell')} of this pattern, which is never turned."
    return f"{words} You aim at the top left corner of the picture", (Picture(rows, lattice.name),)


def _of_all_weapons(voice: Voice, weapons: list[Weapon]) -> str:
    beyond = {"none": "overhang the board", "both": "reach across a join"}.get(
        voice.ruleset.topology.wrap, "reach across the join or overhang the other sides"
    )
    text = f"A weapon may {beyond}, and may be aimed at a cell that was shot before."
    text += f" {capitalised(voice.others)} will see which it is, and where you aim it."
    if any(not weapon.scan for weapon in weapons):
        text += (
            " Each cell that it strikes counts as shot, and is answered as a shot would be. "
            "The replies always come in reading order: from the top down, and from left to right."
        )
        if voice.shots.repeat != "damage":
            text += " Cells that have been shot already are left out."
        if voice.shots.repeat == "refuse":
            text += " At least one cell must be new"
            is_hidden = any(each.covers and each.covers.reads & Reads.HIDDEN for each in weapons)
            text += (
                ", unless the enemy's secrets decide which cells it strikes." if is_hidden else "."
            )
    if any(weapon.scan for weapon in weapons):
        text += " A scan finds ships whether or not they are damaged or sunk."
    return text


def _ship_move(voice: Voice, move: ShipMove) -> list[str]:
    topology, condition = voice.ruleset.topology, move.condition
    is_of_the_slide = bool(condition and condition.reads & (Reads.SHIP | Reads.SLIDE))
    ships = Group(voice.speaker, Clause((0,), OwnFleet(move.span, move.kinds))).after("a")
    far = (
        f"one to {counted(move.range, 'cell')} in a straight line" if move.range > 1 else "one cell"
    )
    ways = "in any of the six directions" if topology.lattice.is_hex else "up, down, left or right"
    sentences = [_opening(voice, move, f"move {ships}", None if is_of_the_slide else condition)]
    sentences.append(f"It must be afloat, and goes {far}, {ways}.")
    if condition and is_of_the_slide:
        sentences.append(f"You may do so only if {voice.say(condition)}.")
    ruleset = voice.ruleset
    if ruleset.rules or ruleset.adjacency.strictness or ruleset.land:
        end = "your whole fleet, wrecks included, must then still lie as the rules allow"
    else:
        end = "it must end on the board, and not on another of your ships or wrecks"
    sentences.append(
        as_sentence(f"it may pass over anything, but {end}" if move.range > 1 else end)
    )
    if topology.wrap != "none":
        sentences.append("It may not cross a joined side of the board.")
    sentences.append("Its damage goes with it.")
    return sentences


def _ability(voice: Voice, ability: Ability) -> list[str]:
    sentences = [_opening(voice, ability, names.using(voice.ruleset, ability), ability.condition)]
    if ability.aim:
        speaker = voice.speaker
        for name, whose in ("own_shot", ""), ("shot", " in the enemy's sea"):
            at, not_at = f"already shot{whose}", f"not yet shot{whose}"
            speaker = speaker.calling(name, Phrase(f"the cells {at}", True, at=at, not_at=not_at))
        where = speaker.say(voice.simple(ability.aim))
        sentences.append(f"You choose a cell of your own sea that is {where:at}.")
    return sentences
