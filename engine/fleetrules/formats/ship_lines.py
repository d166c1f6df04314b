"""Reads lists of ships with a line for each ship, in the forms of docs/board-files.md.

The parts of a line may come in any order, since each shows what it is: a kind, a cell, a length or
a direction. A line that has part of a ship is a ship or an error; it is never taken for a title.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.formats.board import SHIP_FORMS, Board, ListedShip, Notation, located
from fleetrules.formats.splitting import DATE, Line, LineType, single_spaced, with_gaps
from fleetrules.geometry.labels import NUMBER, Labels, is_number
from fleetrules.wording import choices, shorten

DIRECTIONS = {
    word: direction
    for direction, words in {
        "right": "h horizontal horizontally across right",
        "down": "v vertical vertically down",
        "left": "left",
        "up": "up",
    }.items()
    for word in words.split()
}
_FILLERS = {"at", "from", "to", "length", "size"}
_BULLET = re.compile(r"^\s*(?:\d+[.)]\s|[-*•]\s)")
_NOTE = re.compile(r"\s#\s.*")
_LIKE_A_CELL = re.compile(r"[^\W\d]{1,2}\d{1,3}|\d{1,3}[^\W\d]")
_STARTS_LIKE_A_CELL = re.compile(r"(?<!\w)[^\W\d]{1,2}\d")
_VITAL = re.compile(r"(?<=\w)[\s,;]+vital\b", re.IGNORECASE)
_BETWEEN_PARTS = re.compile(r"""[\s,;:|=>()\[\]"'→–-]*\.?|\.\.""")


def plain_name(kind: str) -> str:
    """A kind's name without case or punctuation, so that `Patrol Boat` is `patrol_boat`."""
    return re.sub(r"[\W_]", "", kind).casefold() or kind


def _part_pattern(labels: Labels) -> re.Pattern[str]:
    """What a line's parts look like. A sign or other punctuation in a label is part of its cell."""
    others = re.escape("".join(sorted(set(re.sub(r"\w", "", "".join(chain(*labels.axes)))))))
    number = NUMBER if "." in others else r"[-+−]?\d++"
    # A hyphen just after a cell is no sign: it leads to the ship's other end.
    two_numbers = rf"(?<![\w,])(?<!,[-+−]){number},{number}(?!,)"
    word = rf"(?<!\w)[\w{others}]+"
    first, second = ("|".join(map(re.escape, axis)) for axis in labels.axes)
    name = rf"(?<![^\s:])(?:{first}),?(?:{second})(?![^\s:])"
    are_plain = not re.search(r"[^A-Za-z0-9|]", first + second)
    return re.compile(
        "|".join([two_numbers, word] if are_plain else [name, two_numbers, word]), re.I
    )


class ShipParser:
    """Parses one line as a ship, by the labels and the kinds of a ruleset."""

    def __init__(self, notation: Notation) -> None:
        self._labels, self._kinds = notation.labels, notation.kinds
        self._plain_kinds = set(map(plain_name, notation.kinds))
        self._part = _part_pattern(notation.labels)
        self._has_two_numbers = all(any(map(is_number, axis)) for axis in notation.labels.axes)
        # Names such as `PT-109` or `Left Hook` would fall into parts that mean something else.
        whole = sorted((k for k in notation.kinds if not re.fullmatch(r"\w+", k)), key=len)
        either = "|".join(map(re.escape, reversed(whole)))
        self._whole_name = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.I) if whole else None
        # Each line is parsed when it is classified, and again when it is read.
        self.parse = lru_cache(maxsize=1024)(self._parse)

    def is_surely_a_ship(self, text: str, may_be_row: bool) -> bool:
        """Whether the line can only be a ship.

        One cell alone may be a title, and names of cells among water may be a row's marks.
        """
        try:
            ship = self.parse(text)
        except InputError:
            return False
        if ship is None or (may_be_row and not ship.kind):
            return False
        names = ":".join(ship.cells).split(":")
        is_more_than_a_cell = ship.kind or ship.length or ship.direction or names[1:]
        return bool(is_more_than_a_cell) and any(self._labels.find(n) is not None for n in names)

    def has_cell(self, text: str) -> bool:
        return any(map(self._is_cell, self._parts(text)))

    def may_be_mistyped(self, text: str) -> bool:
        """For a line that is no ship: whether it is a kind alone, or has such as `A1h`."""
        return plain_name(text) in self._plain_kinds or bool(_STARTS_LIKE_A_CELL.search(text))

    def _is_cell(self, part: str) -> bool:
        is_name = bool(_LIKE_A_CELL.fullmatch(part)) and plain_name(part) not in self._plain_kinds
        return (
            is_name
            or ("," in part and self._has_two_numbers)
            or (self._labels.find(part) is not None)
        )

    def _parts(self, text: str, has_kind: bool = False) -> list[str]:
        parts: list[str] = []
        for part in self._part.findall(text):
            if self._is_cell(part):
                parts.append(part)
            elif "-" in part and len(ends := self._labels.ends(part, "-")) == 1:
                parts += ends[0]
            elif not _BETWEEN_PARTS.fullmatch(part):
                parts += part.split(",")
        has_kind |= any(plain_name(part) in self._plain_kinds for part in parts)
        if not has_kind or any(map(self._is_cell, parts)):
            return parts
        # A cell's two labels may stand apart, as in `Carrier,B,2,H`, unless both are numbers.
        joined: list[str] = []
        for part in parts:
            cell = self._labels.find(f"{joined[-1]} {part}") if joined else None
            if cell is None or "," in self._labels.name[cell]:
                joined.append(part)
            else:
                joined[-1] = self._labels.name[cell]
        return joined

    def _parse(self, text: str) -> ListedShip | None:
        """None for a line that has nothing of a ship."""
        head, *tails = _VITAL.split(_NOTE.sub("", text))
        vital = self._parts(tails[0]) if len(tails) == 1 else []
        if vital and all(map(self._is_cell, vital)) and self.has_cell(head):
            ship = self._parse_cells(head)
            return ship and ship._replace(vital=vital)
        return self._parse_cells(text)

    def _parse_cells(self, text: str) -> ListedShip | None:
        named = self._whole_name and self._whole_name.search(text)
        rest = f"{text[: named.start()]} {text[named.end() :]}" if named else text
        if (bullet := _BULLET.match(rest)) and self._labels.find(bullet[0]) is None:
            rest = rest[bullet.end() :]
        rest = DATE.sub("", _NOTE.sub("", rest)).strip()
        cells, lengths, directions, words = [], [], [], [named[0]] if named else []
        for part in self._parts(rest, has_kind=bool(named)):
            if self._is_cell(part):
                cells.append(part)
            elif part.isdecimal():
                lengths.append(part)
            elif part.lower() in DIRECTIONS and plain_name(part) not in self._plain_kinds:
                directions.append(DIRECTIONS[part.lower()])
            elif part.lower() not in _FILLERS or plain_name(part) in self._plain_kinds:
                words.append(part)
        kind = " ".join(words)
        is_kind = plain_name(kind) in self._plain_kinds
        quoted = f"`{shorten(text.strip() if named else rest)}`"
        if not cells:
            has_kind = any(plain_name(word) in self._plain_kinds for word in words)
            labels = [word for word in words if len(word) == 1]
            if len(lengths) + len(directions) > 1:
                raise InputError(
                    f"{quoted} names no cell, and programs differ in the order and the origin of "
                    f"bare numbers; {SHIP_FORMS}"
                )
            if has_kind and (lengths or directions or labels):
                raise InputError(f"{quoted} names no cell; {SHIP_FORMS}")
            return None
        if kind and not is_kind:
            hint = choices(kind, self._kinds)
            raise InputError(f"{quoted}: no ship kind is named `{shorten(kind)}`; {hint}")
        # One name alone may be a player's, such as P1, unless it is on the board.
        is_alone = len(cells) == 1 and not (kind or lengths or directions)
        for cell in cells:
            if (self._labels.find if is_alone else self._labels.position)(cell) is None:
                raise InputError(self._labels.refusal(cell))
        if (
            max(len(lengths), len(directions)) > 1
            or not all(0 < float(length) <= limits.SIDE for length in lengths)
            or len({cell.upper() for cell in cells}) < len(cells) > 2
            or not all(map(_BETWEEN_PARTS.fullmatch, self._part.split(rest)))
        ):
            raise InputError(f"{quoted} is no ship; {SHIP_FORMS}")
        return ListedShip(
            kind or None,
            [":".join(cells)] if len(cells) == 2 else cells,
            length=int(lengths[0]) if lengths else None,
            direction=directions[0] if directions else None,
        )


class ShipReader:
    """Groups the ships of a file into fleets.

    Gaps set fleets apart, unless the ships above a gap are too few for one. In a fleet that is
    being placed no count would show that a ship was lost. So there a gap ends only a full fleet,
    and a line that may be a mistyped ship is an error.
    """

    def __init__(self, notation: Notation, parser: ShipParser, file: str) -> None:
        self._parser, self._sizes, self._file = parser, notation.ships, file
        self._is_partial = notation.is_partial

    def read(self, lines: Iterable[Line]) -> Iterator[Board]:
        fleet: list[Line] = []
        for part in self._parts(with_gaps((line, bool(self._ship(line))) for line in lines)):
            is_short = len(fleet) < self._sizes.start and len(fleet + part) < self._sizes.stop
            if self._is_partial:
                is_short = len(fleet) < self._sizes[-1]
            if fleet and not is_short:
                yield self._board(fleet)
                fleet = []
            if fleet and (title := part[0].title):
                raise title.error(
                    self._file, "{} is no ship, but stands between those of one fleet"
                )
            fleet += part
        if fleet:
            yield self._board(fleet)

    def _board(self, lines: list[Line]) -> Board:
        return Board((), list(filter(None, map(self._ship, lines))), self._file, lines[0].number)

    def _parts(self, lines: Iterable[Line]) -> Iterator[list[Line]]:
        part: list[Line] = []
        for line in single_spaced(lines) if self._sizes.start > 1 else lines:
            if line.gap and part:
                yield part
                part = []
            part.append(line)
            if len(part) > limits.SHIPS + 1:
                message = f"these ships are past the limit of {limits.SHIPS} in one fleet"
                raise located(self._file, line.number, message)
        yield part

    def _ship(self, line: Line) -> ListedShip | None:
        if line.type in (LineType.COMMENT, LineType.NUMBER):
            return None
        try:
            ship = self._parser.parse(line.text)
        except InputError as error:
            raise located(self._file, line.number, str(error)) from None
        is_doubtful = self._is_partial and self._parser.may_be_mistyped(line.text)
        if not ship and (line.type is LineType.ROW or is_doubtful):
            raise line.error(self._file, f"{{}} is no ship; {SHIP_FORMS}")
        return ship and ship._replace(line=line.number)
