"""Tells what a player may do in place of a plain shot: weapons, ships' moves and abilities."""

from collections.abc import Iterator

from fleetrules.english import names
from fleetrules.english.groups import Group
from fleetrules.english.phrases import Phrase, as_sentence, capitalised, counted, in_words, times
from fleetrules.english.places import Near, near_the_cell
from fleetrules.geometry.shapes import Offset
from fleetrules.model.line_order import tried
from fleetrules.model.ruleset import Ability, ShipMove, Tool, Weapon
from fleetrules.model.terms import Clause, Const, OwnFleet, Reads, Term
from fleetrules.rulebook.book import EMPTY, FILLED, Item, Picture
from fleetrules.rulebook.playing.actions import Openings, cases_of, told
from fleetrules.rulebook.playing.voice import AIMED_AT, SAME_NAMES, Voice

# The parts of the board round a cell, as they lie.
_BLOCK = (
    (Near.DIAGONAL, Near.UP_AND_DOWN, Near.DIAGONAL),
    (Near.ACROSS, Near.CELL, Near.ACROSS),
    (Near.DIAGONAL, Near.UP_AND_DOWN, Near.DIAGONAL),
)
_AIM = "+"


def items(voice: Voice) -> Iterator[Item]:
    for tool in voice.tools:
        yield _item(Voice(voice.ruleset, _cell_of(tool)), tool)
    weapons = [tool for tool in voice.tools if isinstance(tool, Weapon)]
    if any(not weapon.scan for weapon in weapons):
        yield Item("weapons", _of_all_weapons(voice), is_usual=True)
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
    if any(lines):
        sentences.append(told(voice, lines, Openings("When you do,", "If {},")))
    if not isinstance(tool, Weapon):
        sentences.append(_what_others_learn(voice, tool))
    title, name = names.tool_title(voice.ruleset, tool.name), names.spaced(tool.name)
    if name.casefold() not in f"{title} {sentences[0]}".casefold():
        sentences.append(f'Its short name is "{name}".')
    key, subject = f"{sort} {tool.name}", names.the_tool(voice.ruleset, tool)
    return Item(key, " ".join(sentences), capitalised(title), pictures=pictures, subject=subject)


def _what_others_learn(voice: Voice, tool: ShipMove | Ability) -> str:
    shows = any(
        voice.has_action(word, tool.name)
        for word in ("tell", "expose", "repair", "backfire", "strike")
    )
    text = f"{voice.others} {'learns' if voice.is_for_two else 'learn'} only that you used it"
    if isinstance(tool, ShipMove):
        text += ", and not where the ship was or is"
    elif tool.aim:
        text += ", and not which cell you chose"
    return as_sentence(f"apart from that, {text}" if shows else text)


def _opening(voice: Voice, tool: Tool, doing: str, condition: Term | None) -> str:
    """The sentence that says when a tool may be used, and how often."""
    before = [] if tool.uses is None else [f"{times(tool.uses)} a game"]
    if condition and not isinstance(voice.simple(condition), Const):
        before.append(f"while {voice.say(condition)}")
    after = "" if before else ", as often as you like"
    return capitalised(", ".join([*before, f"you may {doing} in place of a shot{after}."]))


def _weapon(voice: Voice, weapon: Weapon) -> tuple[list[str], tuple[Picture, ...]]:
    sentences = [_opening(voice, weapon, names.using(voice.ruleset, weapon), weapon.condition)]
    if weapon.covers:
        area, pictures = _covered(voice, voice.simple(weapon.covers))
    else:
        area, pictures = _drawn(voice, weapon.cells)
    sentences.append(
        f"It does no damage, but scans {area}." if weapon.scan else f"It strikes {area}."
    )
    if weapon.aim:
        sentences.append(f"You must aim it at a cell {voice.say(weapon.aim):at}.")
    if any(term.reads & Reads.OWN for term in (weapon.aim, weapon.covers) if term):
        sentences.append(SAME_NAMES)
    return sentences, pictures


def _covered(voice: Voice, area: Term) -> tuple[str, tuple[Picture, ...]]:
    near, words = near_the_cell(voice.speaker, area), voice.speaker.say(area).text
    block = Near.CELL | Near.AROUND
    if near == block:
        return f"3×3 cells, with {AIMED_AT} in the middle", ()
    if near is None or near not in block or Near.CELL not in near or len(near) == 1:
        return words, ()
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


def _of_all_weapons(voice: Voice) -> str:
    text = (
        "A weapon strikes its cells in reading order, from the top row down and from left to "
        "right. Each is answered as a shot would be, and any that are off the board are left out."
    )
    if voice.shots.repeat != "damage":
        text += " So are cells that have been shot already."
    if voice.shots.repeat == "refuse":
        text += " You may not use a weapon where you know that it would strike nothing."
    return text


def _ship_move(voice: Voice, move: ShipMove) -> list[str]:
    topology, condition = voice.ruleset.topology, move.condition
    is_of_the_slide = bool(condition and condition.reads & (Reads.SHIP | Reads.SLIDE))
    ships = Group(voice.speaker, Clause((0,), OwnFleet(move.span, move.kinds))).after("a")
    far = (
        f"up to {counted(move.range, 'cell')} in a straight line" if move.range > 1 else "one cell"
    )
    ways = "in any of the six directions" if topology.lattice.is_hex else "up, down, left or right"
    sentences = [_opening(voice, move, f"move {ships}", None if is_of_the_slide else condition)]
    sentences.append(f"It must be afloat, and goes {far}, {ways}.")
    if condition and is_of_the_slide:
        sentences.append(f"You may do so only if {voice.say(condition)}.")
    passing = "It may pass over anything, but" if move.range > 1 else "Afterwards"
    sentences.append(
        f"{passing} your whole fleet, wrecks included, must still obey the rules on where "
        "ships may lie."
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
