"""The table of the API's POST routes. A new one is a line here, a body and a job."""

from typing import Any, NamedTuple

from fleetrules import (
    Completions,
    Count,
    Difference,
    Heatmap,
    Hint,
    Hover,
    Layout,
    NearMiss,
    Options,
    Proof,
    Simulation,
    Solution,
    Variation,
)
from fleetrules.web import answers as a
from fleetrules.web import bot_games, jobs
from fleetrules.web import questions as q
from fleetrules.web.worker import Work


class Route(NamedTuple):
    """A route, with the job that answers it and the models of its request and its answer.

    If a limit ends the job, the answer is `unknown` with a `reason`, or without that a 422.
    """

    path: str
    summary: str
    work: Work
    body: type[q.Question]
    answer: Any
    heavy: bool = False
    unknown: dict[str, Any] | None = None


ROUTES = [
    Route(
        "check",
        "Say whether a board is valid, and why not",
        jobs.check,
        q.Checking,
        a.Verdict,
        unknown={"valid": None, "violations": []},
    ),
    Route("spots", "List where one more ship may lie", jobs.spots, q.Spotting, list[a.Spot]),
    Route("shoot", "Answer shots at one board", jobs.shoot, q.Shots, list[a.Reply]),
    Route(
        "sample",
        "Draw valid layouts, or near misses",
        jobs.sample,
        q.Sampling,
        list[Layout | NearMiss],
        heavy=True,
    ),
    Route(
        "count",
        "Count the valid layouts",
        jobs.count,
        q.AboutLayouts,
        Count | a.Uncounted,
        heavy=True,
        unknown={"count": None, "exact": False},
    ),
    Route(
        "heatmap",
        "For each cell, count the layouts that have a ship there",
        jobs.heatmap,
        q.AboutLayouts,
        Heatmap | a.Uncounted,
        heavy=True,
        unknown={"count": None, "exact": False, "cells": None},
    ),
    Route(
        "solve",
        "Solve a Solitaire puzzle",
        jobs.solve,
        q.Solving,
        Solution,
        heavy=True,
        unknown={"solution": None, "unique": None, "solutions": None, "unknown": True},
    ),
    Route("puzzle", "Make a puzzle", jobs.puzzle, q.Puzzling, a.WrittenPuzzle, heavy=True),
    Route("booklet", "Make puzzles to print", jobs.booklet, q.Booklet, a.Booklet, heavy=True),
    Route("suite", "Make tests for a validator", jobs.suite, q.Suiting, a.WrittenSuite, heavy=True),
    Route(
        "diff",
        "Find boards that one ruleset accepts and the other rejects",
        jobs.diff,
        q.Pair,
        Difference,
        heavy=True,
        unknown={"relation": "unknown", "only_a": None, "only_b": None},
    ),
    Route(
        "prove",
        "Prove that something holds for every valid layout",
        jobs.prove,
        q.Claim,
        Proof,
        heavy=True,
        unknown={"verdict": "unknown", "counterexample": None},
    ),
    Route(
        "lint",
        "Find rules that conflict or do nothing",
        jobs.lint,
        q.AboutRules,
        list[a.RulesetFinding],
        heavy=True,
    ),
    Route(
        "test",
        "Run a ruleset's tests and prove its claims",
        jobs.test,
        q.AboutRules,
        list[a.RulesetOutcome],
        heavy=True,
    ),
    Route("load", "Load a ruleset and outline it", jobs.load, q.AboutFleet, a.Outline),
    Route("describe", "Tell a game in plain English", jobs.describe, q.Describing, a.Rulebook),
    Route(
        "options",
        "List a ruleset's params, and the house rules that fit it",
        jobs.options,
        q.AboutRules,
        Options,
        heavy=True,
    ),
    Route("format", "Lay out a rule file", jobs.format_, q.Text, a.Formatted),
    Route("complete", "The words that can stand here", jobs.complete, q.InText, Completions),
    Route("hover", "Help on the word that stands here", jobs.hover, q.InText, Hover | None),
    Route(
        "simulate",
        "Play bots' games",
        jobs.simulate,
        q.Simulating,
        Simulation | list[Variation],
        heavy=True,
    ),
    Route("game", "Start a game against a bot", bot_games.start, q.NewGame, a.BotGame, heavy=True),
    Route("move", "Make a move, and let the bot reply", bot_games.move, q.Move, a.BotGame),
    Route("hint", "A good move in a game against a bot", bot_games.hint, q.AboutGame, Hint),
]
