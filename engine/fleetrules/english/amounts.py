"""Words for a comparison with a constant, such as "at least three" or "from two to four"."""

from typing import NamedTuple

from fleetrules.english.phrases import in_words, table
from fleetrules.english.simplifying import OUTSIDE, WITHIN
from fleetrules.model import terms as t


class Amount(NamedTuple):
    """How many there are of something that cannot be negative, as it stands before a noun."""

    words: str
    is_plural: bool

    def of(self, noun: str) -> str:
        return f"{self.words} {noun}{'s' if self.is_plural else ''}"


NONE, SOME, EVERY = Amount("no", True), Amount("at least one", False), Amount("every", False)


def amount(term: t.Compare) -> Amount | None:
    """The amount that a count is compared with, if that is a constant which a count can be."""
    if not isinstance(term.right, t.Const) or term.left.type is not t.Type.NUMBER:
        return None
    operator, value = term.operator, term.right.value
    if operator in (WITHIN, OUTSIDE):
        low, high = map(in_words, value)
        if value[0] < 1:
            return None
        form = "from {} to {}" if operator == WITHIN else "fewer than {} or more than {}"
        return Amount(form.format(low, high), True)
    if (operator, value) in (("==", 0), ("<=", 0), ("<", 1)):
        return NONE
    if (operator, value) in (("!=", 0), (">", 0), (">=", 1)):
        return SOME
    if value < 1:
        return None
    return Amount(table("comparisons")[operator]["amount"].format(in_words(value)), value != 1)


def value(operator: str, right: str | tuple[int, int]) -> str:
    """What follows "is" when a number is compared with this one, or with the ends of a range."""
    if isinstance(right, tuple):
        form = "from {} to {}" if operator == WITHIN else "less than {} or more than {}"
        return form.format(*right)
    return str(table("comparisons")[operator]["value"].format(right))
