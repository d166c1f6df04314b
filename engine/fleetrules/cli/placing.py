"""`fleetrules play --place`: a person puts their ships down one at a time, before the game."""

import random
import re
from collections import Counter
from typing import Any

from fleetrules import InputError, Layout, Rules, Spot, Undecided
from fleetrules.cli.output import remark, say
from fleetrules.cli.pictures import picture, show, tell_joins
from fleetrules.cli.seas import DECOY, STYLES, decoy_kinds
from fleetrules.wording import plural, shorten, suggest

# A longer list of spots would push the board off the screen.
_LISTED = 20
_HELP = (
    "Type where the ship goes: `B2 h`, `B2 v`, its two ends, or all of its cells. Put another "
    "kind's name first to place that instead.",
    "One cell alone lists the spots that cover it, and `spots` lists all; a number then picks one.",
    "`hint` offers a spot, `undo` takes a ship back, `finish` places the rest for you, and `done` "
    "keeps a fleet that is valid as it is. `quit` leaves.",
)


class Placing:
    """The dialogue in which a person places a fleet.

    A *spot* is a placement after which the fleet can still be completed. Only spots are accepted,
    so the person cannot reach a dead end.
    """

    def __init__(self, rules: Rules, seed: int, timeout: float) -> None:
        self._rules, self._timeout, self._rng = rules, timeout, random.Random(f"{seed}/placing")
        self._kinds: list[dict[str, Any]] = rules.to_json()["fleet"]
        self._decoy_kinds = decoy_kinds(rules)
        self._ships: list[Spot] = []
        # The spots that a number picks from.
        self._listed: list[Spot] = []

    def run(self) -> Layout | None:
        """Asks until the fleet is complete, and returns it. Returns None if the person leaves."""
        say(f"Place your fleet under {self._rules.name}. Type `help` for help.")
        shown = None
        while kind := self._next_kind():
            if shown != self._ships:
                shown, self._listed = list(self._ships), []
                self._draw(kind)
            try:
                typed = input(self._prompt(kind)).strip()
                if typed.lower() in ("quit", "exit"):
                    return None
                if fleet := self._obey(typed, kind):
                    return fleet
            except (InputError, Undecided, UnicodeDecodeError) as error:
                remark(str(error).removeprefix("line 1: "))
            except EOFError:
                say()
                return None
        return self._rules.layout(self._ships)

    def _spots(self, kind: str) -> list[Spot]:
        return self._rules.spots(kind, given=self._ships, timeout=self._timeout)

    def _next_kind(self) -> str | None:
        """A kind that the fleet still needs, or else one that it may still have, or else None."""
        placed = Counter(ship.kind for ship in self._ships)
        needed = (k["kind"] for k in self._kinds if placed[k["kind"]] < k["min"])
        optional = (k["kind"] for k in self._kinds if self._spots(k["kind"]))
        return next(needed, None) or next(optional, None)

    def _prompt(self, kind: str) -> str:
        is_whole = self._rules.check({"ships": self._ships}).valid
        return f"Your {kind}, or `done`: " if is_whole else f"Your {kind}: "

    def _draw(self, kind: str) -> None:
        geometry, spots = self._rules.geometry, self._spots(kind)
        marks = {cell: "+" for spot in spots for cell in spot.cells}
        for ship in self._ships:
            marks |= dict.fromkeys(ship.cells, DECOY if ship.kind in self._decoy_kinds else "#")
        rows = [[marks.get(cell, ".") for cell in row] for row in geometry.cells]
        say()
        for line in picture(geometry, rows, styles=STYLES | {"+": "cyan"}):
            say(*line)
        tell_joins(geometry)
        example = f", such as {' '.join(spots[0].cells)}" if spots else ""
        say(f"The {kind} has {plural(len(spots), 'spot')}, marked +{example}.")

    def _obey(self, typed: str, kind: str) -> Layout | None:
        """Carries out one typed line. Returns the whole fleet if that line finishes it."""
        match typed.lower():
            case "help" | "?" | "":
                for line in _HELP:
                    say(line)
            case "undo":
                del self._ships[-1:]
            case "hint":
                self._offer([self._rng.choice(self._spots(kind))])
            case "spots":
                self._offer(self._spots(kind))
            case "finish":
                return self._finished()
            case "done":
                if report := self._rules.check({"ships": self._ships}):
                    return self._rules.layout({"ships": self._ships})
                show(self._rules.geometry, report.rows, report.violations)
            case _ if typed in (numbered := {str(n): s for n, s in enumerate(self._listed, 1)}):
                self._ships.append(numbered[typed])
            case _:
                self._put(*self._split(typed, kind))
        return None

    def _finished(self) -> Layout:
        seed = self._rng.getrandbits(64)
        drawn = self._rules.samples(
            1, seed, given=self._ships, uniform=False, timeout=self._timeout
        )
        return next(drawn)

    def _offer(self, spots: list[Spot]) -> None:
        self._listed = spots[:_LISTED]
        for number, spot in enumerate(self._listed, 1):
            say((f"{number:3}  ", "dim"), str(spot))
        if more := len(spots) - len(self._listed):
            say(f"There are {more:,} more; type a cell for those that cover it.")

    def _split(self, typed: str, kind: str) -> tuple[str, str]:
        """The kind that is meant, and where it is to go."""
        names = {k[field].casefold(): k["kind"] for k in self._kinds for field in ("name", "kind")}
        for name in sorted(names, key=len, reverse=True):
            if f"{typed} ".casefold().startswith(f"{name} "):
                return names[name], typed[len(name) :].strip()
        word = typed.split()[0]
        if word.isalpha() and len(word) > 1 and (hint := suggest(word, names)):
            raise InputError(f"no ship kind named `{shorten(word)}`; {hint}")
        return kind, typed

    def _put(self, kind: str, where: str) -> None:
        """Places a ship where the person said, or lists the spots that they may have meant."""
        rules, spots = self._rules, self._spots(kind)
        if not where or (cell := rules.geometry.find(where)):
            fitting = [spot for spot in spots if not where or cell in spot.cells]
            is_whole_ship = bool(where) and len(fitting) == 1 and len(fitting[0].cells) == 1
            if fitting and not is_whole_ship:
                self._offer(fitting)
                return
            if not fitting and all(len(spot.cells) > 1 for spot in spots):
                raise InputError(f"the {kind} has no spot{f' over {cell}' if where else ''}")
        # A cell's name may have a comma between two numbers, and labels any punctuation.
        words = [*re.split(r"[\s:]", where), *re.findall(r"-?\d+,-?\d+|\w+", where)]
        if not any(map(rules.geometry.find, words)):
            raise InputError(f"`{shorten(where)}` names no cell of the board; try `help`")
        line = f"{kind} {where}"
        cells = self._cells_of(line)
        fitting = [spot for spot in spots if set(spot.cells) == cells]
        text = "\n".join([*map(str, self._ships), line])
        if not (report := rules.check(text, partial=True, timeout=self._timeout)):
            show(rules.geometry, report.rows, report.violations)
        elif len(fitting) == 1:
            self._ships += fitting
        else:
            self._offer(fitting)  # They differ in their vital cells.

    def _cells_of(self, line: str) -> set[str]:
        """The cells of the ship that a line describes, as the reader of boards understands it."""
        rules = self._rules
        rows = rules.check(line).rows or rules.layout(line).grid
        named = zip(rules.geometry.cells, rows, strict=True)
        return {cell for row in named for cell, mark in zip(*row, strict=True) if mark != "."}
