"""Rulesets and boards that many tests share."""

import importlib
import os
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

import fleetrules

ROOT = Path(__file__).parents[1]
EXAMPLES = sorted((ROOT / "examples").glob("*.rules"))
BUILT_INS = sorted(path.stem for path in (ROOT / "rulesets").glob("*.rules"))
load = cache(fleetrules.load)
RUSSIAN = (ROOT / "examples/boards/valid.txt").read_text().split()
# How a violation of `touch: never` ends.
NO_TOUCHING = "the rule is that ships never touch, even at corners"
# Between them these have touching and spaced ships, hexagons, land, weapons, ships that move, a
# rule on the whole fleet, and a fleet for each player.
_UNLIKE = {"advanced_mission", "aliens", "hexagonal", "islands", "kaisen", "points", "russian"}


def swept(sources):
    """Shipped rulesets as a test's parameters. All but a few unlike ones are left to `thorough`."""
    names = [Path(source).stem for source in sources]
    return [
        pytest.param(source, id=name, marks=() if name in _UNLIKE else pytest.mark.slow)
        for source, name in zip(sources, names, strict=True)
    ]


class Fleet(NamedTuple):
    """A shipped ruleset, and a player if their fleets differ."""

    source: str | Path
    player: int | None

    def load(self):
        rules = load(self.source)
        return rules if self.player is None else rules.for_player(self.player)


def swept_fleets():
    """As `swept` gives all shipped rulesets, but as a `Fleet` for each fleet that they have."""
    found = []
    for (source,), marks, name in swept([*BUILT_INS, *EXAMPLES]):
        for player in _first_with_each_fleet(source):
            label = name if player is None else f"{name}-{player}"
            found.append(pytest.param(Fleet(source, player), id=label, marks=marks))
    return found


def _first_with_each_fleet(source):
    text = (source if source in EXAMPLES else ROOT / f"rulesets/{source}.rules").read_text("utf-8")
    # Loading every ruleset would slow each collection of tests by a second.
    if not re.search(r"^[^#\n]*\b(player|goes_first)\b", text, re.MULTILINE):
        return [None]
    return [own.ruleset.player for own in load(source)._compiled.each_fleet]


def pad(*rows, width=10, height=10):
    return [row.ljust(width, ".") for row in rows] + ["." * width] * (height - len(rows))


def straight(width, height, lengths, touch="never", more=""):
    kinds = " ".join(f"s{n}: line {n}, count {k}" for n, k in Counter(lengths).items())
    return fleetrules.loads(
        f"ruleset small board {{ width: {width} height: {height} }} fleet {{ {kinds} }}\n"
        f"adjacency {{ touch: {touch} }}\n{more}"
    )


def house(text, parent="russian"):
    return fleetrules.loads(f"ruleset house extends {parent}\n{text}")


def optional(module):
    """A development dependency. CI insists on it; elsewhere its tests are skipped."""
    if os.environ.get("FLEETRULES_REQUIRE_ALL"):
        return importlib.import_module(module)
    return pytest.importorskip(module, reason="a package of `make dev` is not installed")


def needs_pettingzoo():
    if sys.version_info >= (3, 15):
        pytest.skip("PettingZoo cannot be installed on this version of Python")
