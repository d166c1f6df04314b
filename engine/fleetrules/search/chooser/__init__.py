"""The chooser decides which engine is tried for a question, in what order and for how many steps.

Each question has a file here, whose schedule is a table of stages; `schedule.py` runs them. Every
choice goes by counted steps, and the clock only ends a search. So until the time-out is reached,
the same question gets the same answer. `python -m benchmarks.absences` measures what each stage
is worth.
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
