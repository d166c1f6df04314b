"""Editing a declaration that has a text after its name."""

import pytest

from fleetrules.editing.completion import completions
from fleetrules.editing.hover import hover
from fleetrules.editing.occurrences import renamed
from fleetrules.editing.project import Project
from tests.editing.documents import at_cursor


@pytest.mark.parametrize(
    "text",
    [
        "region reef{} = ‸",
        "let reef{} = ‸",
        "shots {{ var coins{} = ‸",
        "shots {{ weapon bomb{}: ‸",
        "shots {{ weapon bomb{}: line 2, aim ‸",
        "shots {{ repeat: damage move sail{}: ‸",
        "shots {{ ability lay{}: ‸",
        "shots {{ ability lay{}\n on ‸",
    ],
)
def test_a_text_changes_no_completion(text):
    bare, with_text = (
        [item.word for item in completions(*at_cursor(text.format(each))).items]
        for each in ("", ' "Some text"')
    )
    assert bare
    assert with_text == bare


def test_hover_shows_the_text_and_takes_it_for_no_place():
    (declaration, *_) = hover(*at_cursor('region reef "C3" = "A1" let r = re‸ef')).notes
    assert declaration.code == 'region reef "C3" = "A1"'
    assert hover(*at_cursor('region reef "C‸3" = "A1"')) is None


def test_renaming_leaves_the_text_alone(tmp_path):
    path, text = tmp_path / "t.rules", 'ruleset t extends classic shots { ability lay "lay" }'
    path.write_text(text)
    project = Project({}, [tmp_path])
    edits = renamed(project, project.document(path), text.index("lay"), "dig")
    assert [span.start for span in edits] == [text.index("lay")]
