"""Looks for a board, and shots at it, that two rulesets answer differently.

`diff` shows this as an example of what a difference in `shots` means in play. A fixed set of short
scripts is fired at a few boards that both rulesets accept, so finding nothing proves nothing.
Both get the same rolls, so that chance never tells them apart.
"""

import contextlib
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.known_ships import lettered
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import problem_of
from fleetrules.errors import Impossible, MoveError, RuleError
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits, union
from fleetrules.play.dice import Dice, RollOutcome
from fleetrules.play.log import NO_CELL, Entry, Move
from fleetrules.play.notation import text_of
from fleetrules.play.replies import answers_by_cell
from fleetrules.play.shoot import long_turn
from fleetrules.play.shot_rules import ShotRules, shot_rules_of
from fleetrules.play.state import State
from fleetrules.play.turns import fire
from fleetrules.proofs.playable import reads_player
from fleetrules.search.chooser import varied

# Only an example is sought, so the effort is small: this many layouts of each ruleset are looked
# at, and the scripts are fired at the first few that both accept.
_CANDIDATES, _BOARDS = 60, 4
# Each miss takes a new game, so on a large board only about this many are tried, evenly spread.
_MISSES = 400
# The player at whom `shoot` fires if none is chosen.
_USUAL_TARGET = 1
_ERROR = "an error that ends the game"

# Moves to make one after another in a new game.
_Script = list[Move]


class ReplyDifference(Result):
    """A board and shots at it, of which the last gets different replies from two rulesets.

    Attributes:
        board: The layout under fire.
        shots: The moves, with cells named by the labels of ruleset A.
        a: A's reply to the last move.
        b: B's reply to it.
        player: The player of A whose board it is, if that matters.
        rolls: The outcomes of any dice that were rolled.
        seed: The seed with which `shoot` makes those rolls again.
    """

    board: Layout
    shots: list[str]
    a: str
    b: str
    player: int | None = None
    rolls: list[int | str] = []  # noqa: RUF012
    seed: int | None = None


class _Answer(NamedTuple):
    """What a move did, in words, and the outcomes of all rolls up to then."""

    text: str
    rolls: tuple[RollOutcome, ...]


def _common_boards(a: Compiled, b: Compiled, budget: Budget) -> Iterator[list[Sequence[Placement]]]:
    """Boards that both rulesets accept, each as A's layout and B's."""
    checkers = a.derived(Checker), b.derived(Checker)
    for first in checkers:
        with contextlib.suppress(Impossible):
            found = varied(problem_of(first.compiled, budget), random.Random(0), budget)
            for choice in islice(found, _CANDIDATES):
                board = lettered(first.verified(choice))
                # The replies are only sure where each ruleset reads the board in one way.
                readings = [list(islice(side.readings(board, budget), 2)) for side in checkers]
                if all(len(reading) == 1 for reading in readings):
                    yield [reading[0] for reading in readings]


class _Shooter:
    """Fires scripts at one player's board under one ruleset, and describes what each move does."""

    def __init__(
        self, compiled: Compiled, player: int, ships: Sequence[Placement], labels: Labels
    ) -> None:
        self._rules, self._player = shot_rules_of(compiled), player
        self._sea, self._labels = (ships, 0), labels

    def answers(self, script: _Script, seed: int) -> Iterator[_Answer]:
        rules = self._rules
        try:
            state = long_turn(rules, self._sea, self._sea, self._player, Dice(seed))
        except RuleError:
            # The rolls that led to it are lost, so it tells nothing if there may have been some.
            yield from () if rules.has_dice else [_Answer(_ERROR, ())]
            return
        rolls = _latest_rolls(state)
        for move in script:
            try:
                text = self._told(move, fire(rules, state, move), state)
            except MoveError:
                yield _Answer("refused", rolls)
                continue
            except RuleError:
                yield _Answer(_ERROR, rolls + _latest_rolls(state))
                return
            rolls += _latest_rolls(state)
            yield _Answer(text, rolls)

    def _cells(self, places: Iterable[int]) -> str:
        return " ".join(name for place in places for name in self._labels.names(place))

    def _told(self, move: Move, entry: Entry, state: State) -> str:
        """All that a move did, in words that can be compared between rulesets."""
        answers = answers_by_cell(entry)
        effects = []
        for cell, answer in answers:
            said = f'"{answer.say}"'
            is_plain = not move.tool and len(answers) == 1
            is_plain = is_plain or cell == NO_CELL
            effects.append(said if is_plain else f"{self._labels.name[cell]} {said}")
        if entry.earned:
            effects.append("shoot again" if entry.earned == 1 else f"shoot again {entry.earned}")
        if any(answer.skip for _, answer in answers):
            effects.append("skip turn")
        if revealed := self._cells(answer.revealed for _, answer in answers):
            effects.append(f"reveal {revealed}")
        effects += [f'tell "{text}"' for text in entry.told]
        if entry.exposed:
            effects.append(f"expose {self._cells([entry.exposed])}")
        if repaired := union(change.repaired for change in entry.changes):
            effects.append(f"repair {self._cells([repaired])}")
        me = state.seats[entry.before.player]
        if me.shot:
            effects.append(f"backfires so far at {self._labels.describe(me.shot)}")
        if state.defeated.get(self._player) == "win":
            effects.append("win")
        if state.defeated.get(entry.before.player) == "lose":
            effects.append("lose")
        return ", ".join(effects) or "no reply"


def _latest_rolls(state: State) -> tuple[RollOutcome, ...]:
    return state.dice.latest if state.dice else ()


def _common_tools(a: ShotRules, b: ShotRules) -> dict[str, bool]:
    """The weapons and abilities that are typed alike in both, each with whether it takes a cell."""

    def typed(rules: ShotRules) -> dict[str, bool]:
        abilities = {name: ability.aim is not None for name, ability in rules.abilities.items()}
        return dict.fromkeys(rules.weapons, True) | abilities

    theirs = typed(b)
    return {name: is_aimed for name, is_aimed in typed(a).items() if theirs.get(name) is is_aimed}


def _scripts(ships: Sequence[Placement], common: int, tools: dict[str, bool]) -> list[_Script]:
    """The scripts to try: single misses, each ship, repeated shots, the whole board, tools.

    `common` has the cells of both boards. Short scripts come first, since the first difference that
    is found is the one reported.
    """
    occupied = union(ship.cells for ship in ships)
    water = bits(common & ~occupied)
    water = water[:: 1 + len(water) // _MISSES]
    plain = [[cell] for cell in water] + [ship.positions for ship in ships]
    plain += [[cell, cell] for cell in (*bits(occupied)[:1], *water[:1])]
    plain += [bits(occupied), bits(common)]
    scripts: list[_Script] = [[Move(cell) for cell in cells] for cells in plain]
    for tool, is_aimed in tools.items():
        aims = [*water, *bits(occupied)[:_MISSES]] if is_aimed else [NO_CELL]
        scripts += [[Move(cell, tool)] for cell in aims]
        scripts.append([Move(cell if is_aimed else NO_CELL, tool) for cell in water])
        # What a tool does may show only in the shots that follow it.
        scripts += [
            [Move(cell, tool), *map(Move, bits(common))] for cell in {*aims[:1], *aims[-1:]}
        ]
    return scripts


def reply_difference(
    a: Compiled, b: Compiled, pairs: Sequence[tuple[int, int]], budget: Budget
) -> ReplyDifference | None:
    """The first difference that is found, or None. Raises Undecided at the time-out.

    `pairs` has the players whose boards are fired at, each of A's with one of B's.
    """
    if a.topology.frame.cells != b.topology.frame.cells:
        return None
    if not any(side.ruleset.fleets_differ or reads_player(side.ruleset.shots) for side in (a, b)):
        return _at_players(a, b, (_USUAL_TARGET, _USUAL_TARGET), budget)
    for pair in sorted(pairs, key=lambda pair: pair[0] != _USUAL_TARGET):
        if found := _at_players(a.for_player(pair[0]), b.for_player(pair[1]), pair, budget):
            return found.model_copy(update={"player": pair[0]})
    return None


def _at_players(
    a: Compiled, b: Compiled, players: tuple[int, int], budget: Budget
) -> ReplyDifference | None:
    common, rules = a.topology.full & b.topology.full, shot_rules_of(a)
    tools = _common_tools(rules, shot_rules_of(b))
    for board, (ours, theirs) in enumerate(islice(_common_boards(a, b, budget), _BOARDS)):
        sides = _Shooter(a, players[0], ours, a.labels), _Shooter(b, players[1], theirs, a.labels)
        scripts = _scripts(ours, common, tools)
        # Each try has a seed of its own, so that rare outcomes come up too.
        for seed, script in enumerate(scripts, board * len(scripts)):
            said = zip(*(side.answers(script, seed) for side in sides), strict=False)
            for count, (x, y) in enumerate(budget.watching(said), 1):
                fewer, rolls = sorted((x.rolls, y.rolls), key=len)
                if rolls[: len(fewer)] != fewer:
                    break  # From here on, a difference might be only luck.
                if x.text != y.text:
                    return ReplyDifference(
                        board=Layout(a, ours),
                        shots=[text_of(rules, move) for move in script[:count]],
                        a=x.text,
                        b=y.text,
                        rolls=list(rolls),
                        seed=seed if rolls else None,
                    )
            budget.check()
    return None
