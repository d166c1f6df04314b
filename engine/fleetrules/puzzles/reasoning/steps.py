"""Lists a puzzle's steps in the order that a person would take them, each with its reason."""

from collections.abc import Iterator, Sequence

from fleetrules.formats.given import Given
from fleetrules.puzzles.grades import Level, Step
from fleetrules.puzzles.reasoning.notes import Deduction, Notes, Why
from fleetrules.puzzles.reasoning.reasoner import Reasoner
from fleetrules.puzzles.reasoning.reasons import reason_for
from fleetrules.puzzles.reasoning.techniques import EASY


def steps(reasoner: Reasoner, given: Given, solution: int | None) -> Iterator[Step]:
    """The steps. Given the one solution they settle every cell, else as many as they can."""
    notes = reasoner.notes(given)
    while True:
        trial: list[Step] = []
        if not (deduction := reasoner.next_step(notes, reasoner.direct)):
            deduction, trial = _shortest_trial(reasoner, notes, solution)
        if not deduction and solution is not None and notes.unknown:
            cells = notes.unknown & solution or notes.unknown
            cell = cells & -cells
            deduction = Deduction(Why.SEARCH, ships=cell & solution, water=cell & ~solution)
        if not deduction:
            return
        yield from _for_users(notes, deduction, trial)
        if deduction.fails:
            return
        notes.take(deduction)


def _for_users(notes: Notes, deduction: Deduction, trial: Sequence[Step] = ()) -> Iterator[Step]:
    """The deduction as a `Step`, unless it only ticks off a ship whose cells are all settled."""
    if deduction.ships or deduction.water or deduction.fails:
        names = notes.compiled.labels.names
        yield Step(
            level=_level(deduction.why),
            reason=reason_for(deduction, notes),
            ships=names(deduction.ships),
            water=names(deduction.water),
            trial=tuple(trial),
        )


def _level(why: Why) -> Level:
    if why in (Why.TRIAL, Why.SEARCH):
        return "hard" if why is Why.TRIAL else "fiendish"
    return "easy" if why in EASY else "medium"


def _shortest_trial(
    reasoner: Reasoner, notes: Notes, solution: int | None
) -> tuple[Deduction | None, list[Step]]:
    """The outcome of the trial that reaches a contradiction soonest, and the steps to that."""

    def supposing(outcome: Deduction) -> Notes:
        tried = notes.copy()
        tried.take(outcome._replace(ships=outcome.water, water=outcome.ships))
        return tried

    outcomes = reasoner.trials(notes, solution)
    chains = {outcome: reasoner.run(supposing(outcome), reasoner.direct) for outcome in outcomes}
    if not chains:
        return None, []
    outcome = min(chains, key=lambda outcome: len(chains[outcome]))
    chain = chains[outcome]
    # Leave out each step that the contradiction can do without.
    for at in reversed(range(len(chain) - 1)):
        chain = _failing(reasoner, supposing(outcome), chain[:at] + chain[at + 1 :]) or chain
    tried, told = supposing(outcome), list[Step]()
    for deduction in chain:
        told += _for_users(tried, deduction)
        tried.take(deduction)
    return outcome, told


def _failing(reasoner: Reasoner, notes: Notes, chain: list[Deduction]) -> list[Deduction] | None:
    """Those steps of the chain that still hold, if they still end in a contradiction."""
    taken = []
    for wanted in chain:
        if deduction := reasoner.again(notes, wanted):
            taken.append(deduction)
            if deduction.fails:
                return taken
            notes.take(deduction)
    return None
