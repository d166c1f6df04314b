"""Matching a reply to the parts of a line, against trying every way to cut it."""

import re
from itertools import combinations_with_replacement, pairwise

from hypothesis import given
from hypothesis import strategies as st

from fleetrules.model import terms as t
from fleetrules.play.observing.reply_inference import could_be, gaps

NUMBER = t.Const(None, t.Type.NUMBER, 1)


def _cuts(parts, text):
    for inner in combinations_with_replacement(range(len(text) + 1), len(parts) - 1):
        pieces = [text[start:end] for start, end in pairwise([0, *inner, len(text)])]
        patterns = (r"-?\d+" if part is NUMBER else part for part in parts)
        if all(map(re.fullmatch, patterns, pieces)):
            yield pieces


@given(
    st.lists(
        st.tuples(st.sampled_from(["1", "-", "a", NUMBER]), st.integers(-12, 12)),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(["", "1", "a"]),
)
def test_gaps_are_filled_only_where_every_cut_agrees(filled, extra):
    parts = [part for part, _ in filled]
    text = "".join(str(number) if part is NUMBER else part for part, number in filled) + extra
    cuts = list(_cuts(parts, text))
    assert could_be(parts, text) == bool(cuts)
    if cuts:
        fillings = [{cut[at] for cut in cuts} for at, part in enumerate(parts) if part is NUMBER]
        expected = [each.pop() if len(each) == 1 else None for each in fillings]
        assert [filling for _, filling in gaps(parts, text)] == expected
