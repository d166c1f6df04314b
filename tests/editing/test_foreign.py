"""Other programs' files end in `.rules` too."""

from pathlib import Path

import pytest

from fleetrules.editing.foreign import is_foreign
from fleetrules.editing.occurrences import renamed
from fleetrules.editing.project import Project
from tests.editing.documents import FOREIGN


@pytest.mark.parametrize("program", FOREIGN)
def test_another_programs_file_is_foreign_unless_our_language_was_chosen_for_it(program):
    assert is_foreign(Path("a.rules"), FOREIGN[program])
    assert not is_foreign(Path("Untitled-1"), FOREIGN[program])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Notes\n\n",
        "ru",
        "ruleset",
        "Ruleset pond",
        "rulset pond\nbord (",
        "// My rules\nruleset pond {",
        "My house rules!\nruleset pond",
        "extends classic",
        "board { width: 8; }",
        "name: pond\nfleet {\n  raft: 1",
        "rule a: count(ships",
        "drop carrier\nlet n = 3",
    ],
)
def test_a_file_that_is_empty_just_begun_or_broken_is_ours(text):
    assert not is_foreign(Path("a.rules"), text)


def test_a_foreign_file_with_the_same_word_does_not_stop_a_rename(tmp_path):
    path, text = tmp_path / "pond.rules", "ruleset pond fleet { raft: line 1 }"
    (tmp_path / "70-raft.rules").write_text('KERNEL=="raft", MODE="0666"\n' * 30)
    project = Project({path: text})
    [place] = renamed(project, project.document(path), text.index("raft"), "skiff")
    assert place.path == path
