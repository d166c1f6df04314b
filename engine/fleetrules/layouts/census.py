"""Counts layouts, in all or by cell, with search/chooser/, and gives a `Count` or a `Heatmap`."""

from decimal import Decimal
from typing import Annotated, Any, NotRequired

from pydantic import PrivateAttr, computed_field
from typing_extensions import TypedDict

from fleetrules.budget import Budget
from fleetrules.check.report import Result
from fleetrules.compile.problem import Problem
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.public import Geometry
from fleetrules.json_schema import SentAs
from fleetrules.pictures import heat
from fleetrules.search.chooser import census


def _rounded(number: int, width: int) -> str:
    """An estimate, with little more than the digits that its interval's width leaves sure."""
    places = max(3, len(str(number // max(width, 1))) + 1)
    return (
        f"{number:,}"
        if number < 10**places * 10
        else f"{Decimal(number):.{places}e}".replace("+", "")
    )


class Digits(TypedDict):
    """The numbers of a count or a heat map as strings, for JSON readers that round large ones."""

    count: str
    low: NotRequired[str]
    high: NotRequired[str]
    cells: NotRequired[list[list[str]]]


class Count(Result):
    """The number of valid layouts, exact or estimated.

    Attributes:
        count: The number, or its estimate.
        exact: Whether it is exact.
        low: The lower end of an estimate's 95% interval, or None for an exact count.
        high: The upper end of that interval.
        reason: Why there is no layout, where that shows without a search. Otherwise it is empty.
    """

    count: int
    exact: bool
    low: int | None = None
    high: int | None = None
    reason: str = ""

    @computed_field(return_type=Annotated[Any, SentAs(Digits)])  # type: ignore[prop-decorator]
    @property
    def digits(self) -> dict[str, Any]:
        """The same numbers as strings, by field, for readers of JSON that round large ones."""

        def spelt(value: Any) -> Any:
            return list(map(spelt, value)) if isinstance(value, list) else str(value)

        large = ("count", "low", "high", "cells")
        return {name: spelt(value) for name, value in self if name in large and value is not None}

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return str(self.count)
        count, low, high = (
            _rounded(n, self.high - self.low) for n in (self.count, self.low, self.high)
        )
        return f"about {count} (an estimate; 95% interval {low} to {high})"


class Heatmap(Count):
    """A `Count` that also says, for each cell, how many of the layouts have a ship there.

    Attributes:
        cells: Those numbers, row by row from the top.
        draws: How sure an estimate's cells are: at best as if they came from so many uniform
            layouts.
    """

    cells: list[list[int]]
    draws: int | None = None
    _labels: Labels = PrivateAttr()

    @property
    def geometry(self) -> Geometry:
        """The board's geometry: that of the rules, unless a given puzzle brought its own board."""
        return Geometry(self._labels)

    @property
    def shades(self) -> list[list[float]]:
        """A number for colouring each cell: 0 if it is never used, and 1 for the most used."""
        return heat.heat_shares(self.cells, self.exact)

    def to_svg(self) -> str:
        """Draw the heat map as an SVG picture."""
        count = f"{self.count:,}" if self.exact else str(self)
        caption = f"Share of layouts with a ship on the cell. Layouts: {count}"
        return heat.heatmap(self._labels, self.cells, self.count, caption, self.exact)


def _reason(problem: Problem) -> str:
    return "" if problem.is_given else problem.obstacle or ""


def count(problem: Problem, budget: Budget) -> Count:
    total, _, low, high, _ = census(problem, budget, with_uses=False)
    return Count(count=total, exact=low is None, low=low, high=high, reason=_reason(problem))


def heatmap(problem: Problem, budget: Budget) -> Heatmap:
    from fleetrules.search.arrays import Tables

    total, uses, low, high, draws = census(problem, budget, with_uses=True)
    uses = list(uses)
    for index in problem.pinned:
        uses[index] = total
    cells = Tables(problem).heat(uses)
    result = Heatmap(
        count=total,
        exact=low is None,
        low=low,
        high=high,
        cells=cells,
        draws=draws,
        reason=_reason(problem),
    )
    result._labels = problem.compiled.labels
    return result
