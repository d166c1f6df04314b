"""`Narrator`: the words for players, cells, ships, tools and moves, as one player hears them."""

from collections.abc import Sequence
from dataclasses import dataclass

from fleetrules.english.names import the_tool, using
from fleetrules.english.phrases import capitalised, conjugated
from fleetrules.errors import InputError
from fleetrules.model.ruleset import Ruleset
from fleetrules.play.log import NO_CELL, Move
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.slides import end_of
from fleetrules.wording import listing, shorten, spaced

# A list of cells is cut short after this many, so that a sentence fits a line or two.
_CELLS_LISTED = 12
# A ship's `move` with one of these names is used as the verb: "You sail your cruiser".
_VERBS = ("move", "sail", "slide", "steer", "shift", "row", "tow", "drive", "advance")


@dataclass(frozen=True, slots=True)
class Narrator:
    """Speaks to the player `listener`, who is "you" whatever their name."""

    rules: ShotRules
    listener: int
    names: tuple[str | None, ...] = ()

    @classmethod
    def of(cls, rules: ShotRules, listener: int, names: Sequence[str | None] | None) -> "Narrator":
        """The narrator for names that a user has given."""
        if names is None:
            return cls(rules, listener)
        players = rules.shots.players
        is_a_list = isinstance(names, list | tuple) and len(names) == players
        if not is_a_list or not all(isinstance(name, str | None) for name in names):
            raise InputError(
                f"`names` is a list with a name or None for each of the {players} players, "
                f"not {shorten(repr(names))}"
            )
        return cls(rules, listener, tuple(names))

    # Players.

    def who(self, player: int, starts: bool = False) -> str:
        """What the player is called. A name keeps its case, unless "the" `starts` a sentence."""
        if player == self.listener:
            return "You" if starts else "you"
        if self.names and (name := self.names[player]):
            if name.casefold() in ("you", "your"):  # It would be taken for the listener.
                return f'"{name}"'
            return capitalised(name) if starts and name.startswith("the ") else name
        unnamed = f"player {player}" if self.rules.has_onlookers else "your opponent"
        return unnamed.capitalize() if starts else unnamed

    def whose(self, player: int, starts: bool = False) -> str:
        return self.who(player, starts) + ("r" if player == self.listener else "'s")

    def verb(self, player: int, verb: str) -> str:
        """The verb's form for this player as its subject."""
        return conjugated(verb, is_plural=player == self.listener)

    def does(self, player: int, verb: str) -> str:
        """The start of a sentence: "You fire", or "Ann fires"."""
        return f"{self.who(player, starts=True)} {self.verb(player, verb)}"

    def team(self, team: int, starts: bool = False) -> str:
        """What a team is called: its one player, "your team", or its players in a list."""
        first, *more = members = self.rules.shots.members_of(team)
        if more and self.listener in members:
            return "Your team" if starts else "your team"
        return listing([self.who(first, starts), *map(self.who, more)])

    def in_sea(self, sea: int | None) -> str:
        """Words to put after cells, such as " in Ann's sea", where there could be a doubt."""
        return f" in {self.whose(sea)} sea" if self.rules.has_onlookers and sea is not None else ""

    # Things.

    def cells(self, place: int) -> str:
        return self.listed(self.rules.compiled.labels.names(place))

    @staticmethod
    def listed(cells: Sequence[str]) -> str:
        if len(cells) > _CELLS_LISTED + 1:
            cells = [*cells[:_CELLS_LISTED], f"{len(cells) - _CELLS_LISTED:,} more cells"]
        return listing(list(cells))

    def kind(self, kind: int) -> str:
        return self._ruleset.kinds[kind].noun

    def title(self, name: str) -> str:
        """What a variable is called: its author's text, or else its name."""
        return capitalised(self._ruleset.texts.get(name, "").rstrip(".") or spaced(name))

    def tool(self, name: str) -> str:
        return the_tool(self._ruleset, self.rules.tools[name])

    @property
    def _ruleset(self) -> Ruleset:
        return self.rules.compiled.ruleset

    # Moves.

    def move(self, move: Move, target: int | None, slid: int | None = None) -> tuple[str, str]:
        """A move as a verb and the words after it. `slid` is the kind of the ship that it moves.

        Only the listener's own ship's moves and abilities are known in full.
        """
        rules, tool = self.rules, move.tool
        if tool in rules.abilities:
            at = "" if move.cell == NO_CELL else f" at {rules.names[move.cell]} in your own sea"
            return "use", self.tool(tool) + at
        if tool in rules.moves:
            ship = "a ship"
            if slid is not None:
                end = rules.names[end_of(rules, move)]
                ship = f"your {self.kind(slid)} from {rules.names[move.cell]} to {end}"
            return (tool, ship) if tool in _VERBS else ("move", f"{ship} with {self.tool(tool)}")
        at = f"at {rules.names[move.cell]}{self.in_sea(target)}"
        if tool is None:
            return "fire", at
        verb, _, weapon = using(self._ruleset, rules.weapons[tool]).partition(" ")
        return verb, f"{weapon} {at}"
