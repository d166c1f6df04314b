"""`python -m benchmarks.absences [WORD…]` measures what each stage of the chooser is worth.

It asks many questions, or those with one of the words in their names, and notes which stages
answered. Then it asks each again without each of those stages. A stage earns its place if an
answer is lost, gets worse or takes much longer without it. It takes about half an hour.
"""

import sys
import warnings
from collections import defaultdict
from functools import partial
from unittest import mock

import fleetrules
from benchmarks.measure import duration, timed
from benchmarks.rulesets import FLEETS, HARD_FLEETS, distinct
from fleetrules.search.chooser.schedule import Attempt, Search

_LEFT = "(column(1) | column(2) | column(3) | column(4) | column(5))"
_SPREAD = "sum(distance(a, b) for a, b in pairs(ships))"
_THIN = "rule thin_{0}: all(cells(ships & line) <= 3 for line in {0}) "
# Rulesets that are awkward in ways that the catalogue is not: for each, a parent and what differs.
_AWKWARD = {
    "tight": ("russian", "board { width: 7 height: 7 }"),
    "too tight": ("russian", "board { width: 7 height: 7 } fleet { destroyer: line 2, count 4 }"),
    "tight torus": ("russian", "board { width: 6 height: 7 wrap: both }"),
    "tight german": ("german", "board { width: 9 height: 8 }"),
    "too tight german": ("german", "board { width: 9 height: 7 }"),
    "tight and even": ("russian", f"board {{ width: 7 height: 7 }} rule r: {_SPREAD} % 2 == 0"),
    "even": ("german", f"rule r: {_SPREAD} % 2 == 0"),
    "huddled": ("classic", f"rule r: {_SPREAD} <= 14"),
    "own rows": ("classic", "rule r: none(overlaps(row(a), b) for a, b in pairs(ships))"),
    "far apart": ("classic", "rule r: all(distance(a, b) > 4 for a, b in pairs(ships))"),
    "far and many": ("russian", "rule r: all(distance(a, b) > 2 for a, b in pairs(ships))"),
    "thin lines": ("russian", _THIN.format("rows") + _THIN.format("columns")),
    "even rows": ("russian", "rule r: all(cells(ships & line) == 2 for line in rows)"),
}


def _count(rules, **options):
    found = rules.count(**options)
    return "exact" if found.exact else f"within {found.high / max(found.low, 1):.2f}"


def _sample(rules, count, **options):
    stream = rules.samples(count, 1, **options)
    return f"{len(set(stream)):,} {stream.fairness}"


def _questions_on(rules):
    yield "count", _count
    yield "sample", partial(_sample, count=100)
    yield "any", partial(_sample, count=100, uniform=False)
    yield "enumerate", lambda rules: bool(next(iter(rules.enumerate()), None))
    if min(rules.width, rules.height) < 6:
        return
    claims = {
        "row": "cells(ships & row(1)) <= 8",
        "halves": f"cells(ships & {_LEFT}) + cells(ships - {_LEFT}) == cells(ships)",
        "edge": "overlaps(ships, row(1) | row(2) | column(1) | column(2))",
    }
    for name, claim in claims.items():
        yield f"prove {name}", lambda rules, claim=claim: rules.prove(claim).verdict
    kind = rules.to_json()["fleet"][0]["name"]
    yield "spots", lambda rules: len(rules.spots(kind))


def _with_totals(name, lines):
    """A puzzle with the totals of so many rows and as many columns, and nothing else."""
    rules = fleetrules.load(name)
    (board,) = rules.sample_array(1, 1, uniform=False)
    rows, columns = (board.sum(axis=axis).tolist() for axis in (1, 0))
    rows[lines:], columns[lines:] = [None] * (len(rows) - lines), [None] * (len(columns) - lines)
    return {"grid": ["?" * rules.width] * rules.height, "rows": rows, "columns": columns}


def questions():
    """Each question's name, a function that loads its rules afresh, and one that asks it."""
    loaders = {name: fleet.load for name, fleet in distinct(FLEETS | HARD_FLEETS)}
    for name, (parent, change) in _AWKWARD.items():
        loaders[name] = partial(fleetrules.loads, f"ruleset awkward extends {parent} {change}")
    for name, load in loaders.items():
        for question, ask in _questions_on(load()):
            yield f"{question}, {name}", load, ask
    for name in ("classic", "russian", "russian_big", "brazilian"):
        for lines in (4, 7, 10):
            load, given = partial(fleetrules.load, name), _with_totals(name, lines)
            yield f"count, {name} with {2 * lines} totals", load, partial(_count, given=given)
            ask = partial(_sample, count=20, given=given)
            yield f"sample, {name} with {2 * lines} totals", load, ask
    load = partial(fleetrules.load, "brazilian")
    yield "count, a puzzle of brazilian", load, partial(_count, given=load().puzzle(1).to_json())


def _name(stage):
    steps = getattr(stage.steps, "most", stage.steps)
    part = f"{stage.steps.part:g} of the time, " if hasattr(stage.steps, "part") else ""
    return f"{stage.question}: {stage.engine.__name__.lower()} ({part}{steps:,.0f} steps)"


def _asked(load, ask, absent=None):
    """The seconds, the answer, and the names of the stages that answered."""
    answered, attempts, end = set(), Search.attempts, Attempt.end

    def without(search, schedule):
        return attempts(search, [stage for stage in schedule if _name(stage) != absent])

    def noting(attempt, outcome):
        if outcome == "answered":
            answered.add(_name(attempt.stage))
        end(attempt, outcome)

    def answer():
        try:
            return ask(load())
        except (fleetrules.Impossible, fleetrules.Undecided) as error:
            return type(error).__name__.lower()

    with mock.patch.object(Search, "attempts", without), mock.patch.object(Attempt, "end", noting):
        return *timed(answer), answered


def main(words):
    warnings.simplefilter("ignore", fleetrules.NotUniformWarning)
    tried = defaultdict(int)
    print("| Without | Question | With it | Without it |\n|---|---|---|---|")
    for name, load, ask in questions():
        if words and not any(word in name for word in words):
            continue
        seconds, answer, answered = _asked(load, ask)
        for stage in sorted(answered):
            # A few losses prove a stage's worth, and each may take the whole time-out.
            if tried[stage] < 3:
                longer, other, _ = _asked(load, ask, stage)
                is_loss = other != answer or longer > 2 * seconds + 0.5
                tried[stage] += is_loss
                before, after = f"{answer}, {duration(seconds)}", f"{other}, {duration(longer)}"
                print(f"| {stage} | {name} | {before} | {after}{' (a loss)' if is_loss else ''} |")
                sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1:])
