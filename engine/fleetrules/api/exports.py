"""Everything that the package exports."""

from fleetrules.analysis.census import Count, Heatmap
from fleetrules.analysis.diff import Difference
from fleetrules.analysis.lint import Finding
from fleetrules.analysis.nearmiss import NearMiss
from fleetrules.analysis.probe import ProbeReport
from fleetrules.analysis.prove import Proof
from fleetrules.analysis.selftest import Outcome
from fleetrules.analysis.simulate import Simulation
from fleetrules.analysis.solitaire import Puzzle, Solution
from fleetrules.api.comparing import diff
from fleetrules.api.games import Game, bot, simulate
from fleetrules.api.loading import catalogue, format_rules, load, loads
from fleetrules.api.rules import Rules
from fleetrules.check.layout import Layout
from fleetrules.check.report import Report, Violation
from fleetrules.errors import (
    BoardError,
    FleetrulesError,
    Impossible,
    InputError,
    MoveError,
    RuleError,
    Undecided,
)
from fleetrules.play.record import WrongRecord
from fleetrules.play.shoot import AmbiguousShot, InvalidBoard
from fleetrules.play.target import Reply
from fleetrules.play.view import View

__all__ = [
    "AmbiguousShot",
    "BoardError",
    "Count",
    "Difference",
    "Finding",
    "FleetrulesError",
    "Game",
    "Heatmap",
    "Impossible",
    "InputError",
    "InvalidBoard",
    "Layout",
    "MoveError",
    "NearMiss",
    "Outcome",
    "ProbeReport",
    "Proof",
    "Puzzle",
    "Reply",
    "Report",
    "RuleError",
    "Rules",
    "Simulation",
    "Solution",
    "Undecided",
    "View",
    "Violation",
    "WrongRecord",
    "bot",
    "catalogue",
    "diff",
    "format_rules",
    "load",
    "loads",
    "simulate",
]
