"""The table of the API's routes. A new question is a line here, a body and a job."""

from collections.abc import Awaitable
from typing import Any, get_args

from fleetrules import (
    Completions,
    Count,
    Difference,
    Heatmap,
    Hint,
    Hover,
    Options,
    Proof,
    Simulation,
    Solution,
    Variation,
    vocabulary,
)
from fleetrules.web import answers as a
from fleetrules.web import bot_games, jobs
from fleetrules.web import questions as q
from fleetrules.web.calls import Call, Route, Services
from fleetrules.web.matches import routes as matches
from fleetrules.web.worker import Job, Lane, Work


def _question(
    name: str,
    summary: str,
    work: Work,
    body: type[q.Question],
    answer: Any,
    heavy: bool = False,
    unknown: dict[str, Any] | None = None,
) -> Route:
    """A POST route that one job answers.

    If a limit ends the job, the answer is `unknown` with a `reason`, or without that a 422.
    """

    def handler(services: Services, call: Call) -> Awaitable[Any]:
        lane = Lane.HEAVY if heavy else Lane.QUICK
        return call.unless_left(services.pool.answer(Job(work, call.asked), lane, unknown))

    return Route(name, f"POST {name}", summary, handler, body, answer, heavy)


def _catalogue(services: Services, call: Call) -> Awaitable[Any]:
    return call.unless_left(services.pool.answer(Job(jobs.catalogue, q.Question()), Lane.QUICK))


def _offered(services: Services, call: Call) -> Awaitable[Any]:
    job = Job(jobs.offered, q.Named(name=call.key))
    return call.unless_left(services.pool.answer(job, Lane.QUICK))


async def _about(services: Services, _: Call) -> a.About:
    ruleset, bots = services.shelf.default, list(get_args(q.BotName))
    return a.About(ruleset=ruleset, local=services.is_local, bots=bots, words=vocabulary())


ROUTES = [
    _question(
        "check",
        "Say whether a board is valid, and why not",
        jobs.check,
        q.Checking,
        a.Verdict,
        unknown={"valid": None, "violations": []},
    ),
    _question("spots", "List where one more ship may lie", jobs.spots, q.Spotting, list[a.Spot]),
    _question("shoot", "Answer shots at one board", jobs.shoot, q.Shots, list[a.Reply]),
    _question(
        "sample",
        "Draw valid layouts, or near misses",
        jobs.sample,
        q.Sampling,
        list[a.Sample],
        heavy=True,
    ),
    _question(
        "count",
        "Count the valid layouts",
        jobs.count,
        q.AboutLayouts,
        Count | a.Uncounted,
        heavy=True,
        unknown={"count": None, "exact": False},
    ),
    _question(
        "heatmap",
        "For each cell, count the layouts that have a ship there",
        jobs.heatmap,
        q.AboutLayouts,
        Heatmap | a.Uncounted,
        heavy=True,
        unknown={"count": None, "exact": False, "cells": None},
    ),
    _question(
        "solve",
        "Solve a Solitaire puzzle",
        jobs.solve,
        q.Solving,
        Solution,
        heavy=True,
        unknown={"solution": None, "unique": None, "solutions": None, "unknown": True},
    ),
    _question("puzzle", "Make a puzzle", jobs.puzzle, q.Puzzling, a.WrittenPuzzle, heavy=True),
    _question("booklet", "Make puzzles to print", jobs.booklet, q.Booklet, a.Booklet, heavy=True),
    _question(
        "suite", "Make tests for a validator", jobs.suite, q.Suiting, a.WrittenSuite, heavy=True
    ),
    _question(
        "diff",
        "Find boards that one ruleset accepts and the other rejects",
        jobs.diff,
        q.Pair,
        Difference,
        heavy=True,
        unknown={"relation": "unknown", "only_a": None, "only_b": None},
    ),
    _question(
        "prove",
        "Prove that something holds for every valid layout",
        jobs.prove,
        q.Claim,
        Proof,
        heavy=True,
        unknown={"verdict": "unknown", "counterexample": None},
    ),
    _question(
        "lint",
        "Find rules that conflict or do nothing",
        jobs.lint,
        q.AboutRules,
        list[a.RulesetFinding],
        heavy=True,
    ),
    _question(
        "test",
        "Run a ruleset's tests and prove its claims",
        jobs.test,
        q.AboutRules,
        list[a.RulesetOutcome],
        heavy=True,
    ),
    _question("load", "Load a ruleset and outline it", jobs.load, q.AboutFleet, a.Outline),
    _question("describe", "Tell a game in plain English", jobs.describe, q.Describing, a.Rulebook),
    _question(
        "options",
        "List a ruleset's params, and the house rules that fit it",
        jobs.options,
        q.AboutRules,
        Options,
        heavy=True,
    ),
    _question("format", "Lay out a rule file", jobs.format_, q.Text, a.Formatted),
    _question("complete", "The words that can stand here", jobs.complete, q.InText, Completions),
    _question("hover", "Help on the word that stands here", jobs.hover, q.InText, Hover | None),
    _question(
        "simulate",
        "Play bots' games",
        jobs.simulate,
        q.Simulating,
        Simulation | list[Variation],
        heavy=True,
    ),
    _question(
        "game", "Start a game against a bot", bot_games.start, q.NewGame, a.BotGame, heavy=True
    ),
    _question("move", "Make a move, and let the bot reply", bot_games.move, q.Move, a.BotGame),
    _question("hint", "A good move in a game against a bot", bot_games.hint, q.AboutGame, Hint),
    Route("rulesets", "GET rulesets", "List the offered rulesets", _catalogue, None, list[a.Entry]),
    Route("ruleset", "GET rulesets/{name}", "Show an offered ruleset", _offered, None, a.Offered),
    Route("about", "GET about", "What the page needs at its start", _about, None, a.About),
    *matches.ROUTES,
]
