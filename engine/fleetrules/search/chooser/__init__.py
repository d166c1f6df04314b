"""Which engine is tried for each question, in what order and for how many steps.

Every choice here goes by counted steps, a million to about a second. The clock only ends a search,
so until the time-out is reached the same question gets the same answer.
"""

from fleetrules.search.chooser.counting import census
from fleetrules.search.chooser.finding import every, find, find_readily, solutions
from fleetrules.search.chooser.sampling import Fairness, sample
from fleetrules.search.chooser.usable import usable
from fleetrules.search.chooser.varying import varied

__all__ = [
    "Fairness",
    "census",
    "every",
    "find",
    "find_readily",
    "sample",
    "solutions",
    "usable",
    "varied",
]
