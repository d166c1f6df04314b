"""The rulesets that rows run over: for each name, what `load` and `-r` take."""

import os
from pathlib import Path
from typing import NamedTuple

import fleetrules

_HERE = Path(__file__).parent
BUILT_INS = sorted(path.stem for path in _HERE.parent.glob("rulesets/*.rules"))
SHIPPED = {name: name for name in fleetrules.catalogue()}
HARD = {path.stem: str(path) for path in sorted(_HERE.glob("hard/*.rules"))}


class Fleet(NamedTuple):
    """What a row about boards runs on: a ruleset, and a player if their fleets differ."""

    source: str
    player: int | None = None

    def load(self):
        rules = fleetrules.load(self.source)
        return rules if self.player is None else rules.for_player(self.player)

    @property
    def options(self):
        """What chooses it on the command line."""
        return ["-r", self.source, *([] if self.player is None else ["--player", str(self.player)])]


def fleets_of(sources):
    """Each different fleet of these rulesets, by its name."""
    found = {}
    for name, source in sources.items():
        for own in fleetrules.load(source)._compiled.each_fleet:
            player = own.ruleset.player
            found[name if player is None else f"{name} --player {player}"] = Fleet(source, player)
    return found


FLEETS, HARD_FLEETS = fleets_of(SHIPPED), fleets_of(HARD)


def distinct(fleets):
    """The names and fleets, less those that accept the same boards as an earlier one."""
    kept = []
    for name, fleet in fleets.items():
        rules = fleet.load()
        # `diff` compares whole games, so it does not tell whether one player's fleet is new.
        if fleet.player is not None:
            yield name, fleet
            continue
        alike = (o for o in kept if (o.width, o.height) == (rules.width, rules.height))
        if all(fleetrules.diff(rules, other).relation != "equivalent" for other in alike):
            kept.append(rules)
            yield name, fleet


def public_data(pattern):
    if "FLEETRULES_CASES" not in os.environ:
        print(f"{pattern}: skipped, as FLEETRULES_CASES does not name the folder of public data")
        return []
    return sorted(Path(os.environ["FLEETRULES_CASES"]).glob(pattern))
