"""Merges of shipped files are cached, and no later load can tell."""

from dataclasses import dataclass, replace

import pytest

import fleetrules
from fleetrules.language.resolve import Recipe, analyse
from fleetrules.language.sources import Finder

LIST = "classic+arsenal+extra_shot"


@dataclass(frozen=True)
class EditingFinder(Finder):
    """Reads the shipped files as if one text in them had been replaced by another."""

    old: str = ""
    new: str = ""

    def read(self, path):
        source = super().read(path)
        return replace(source, text=source.text.replace(self.old, self.new))


def analysed(wanted, old="", new=""):
    finder = EditingFinder(old=old, new=new)
    return analyse(Recipe(finder.find_each(wanted), finder))


@pytest.mark.parametrize(
    ("wanted", "old", "new"),
    [
        (LIST, "carrier: line 5", "carrier: line 6"),
        (LIST, "weapon radar", "weapon sonar"),
        ("russian_touching+arsenal", "battleship: line 4", "battleship: line 6"),
    ],
    ids=["the game", "a house rule", "the game's parent"],
)
def test_a_load_sees_a_file_that_has_changed(wanted, old, new):
    before = analysed(wanted).ruleset.text
    assert old in before
    assert analysed(wanted, old, new).ruleset.text == before.replace(old, new)
    assert analysed(wanted).ruleset.text == before


def test_values_from_outside_do_not_reach_the_next_load():
    before = fleetrules.load(LIST).to_json()
    assert fleetrules.load(LIST, params={"width": 12, "carrier": 2}).width == 12
    assert fleetrules.load(LIST).to_json() == before


def test_a_mistake_of_the_merge_is_reported_at_every_load():
    for _ in range(2):
        (mistake,) = analysed("classic+arsenal+russian").diagnostics
        assert "`russian` is a whole game" in mistake.message
