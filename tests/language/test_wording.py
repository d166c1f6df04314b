import pytest

from fleetrules.errors import a_kind


@pytest.mark.parametrize(
    "phrase",
    [
        "a cruiser",
        "an aircraft_carrier",
        "an Escort",
        "a u_boot",
        "an undersea_boat",
        "a ship of the kind `a`",
        "a ship of the kind `s2`",
    ],
)
def test_a_kind_takes_the_article_that_it_is_spoken_with(phrase):
    assert a_kind(phrase.split()[-1].strip("`")) == phrase
