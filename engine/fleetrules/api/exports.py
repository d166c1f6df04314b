"""The public names of the library: everything that `import fleetrules` gives.

The package imports this file when one of the names is first used. `make docs` writes their
reference from their docstrings.
"""

from fleetrules.api.games import Game, bot
from fleetrules.api.loading import catalogue, format_rules, house_rules, load, load_all, loads
from fleetrules.api.rules import Rules, diff
from fleetrules.api.shelf import Shelf
from fleetrules.api.simulating import simulate
from fleetrules.api.vocabulary import vocabulary
from fleetrules.check.layout import Layout
from fleetrules.check.report import Report, Violation
from fleetrules.config import Config
from fleetrules.editing.completion import Completions
from fleetrules.editing.hover import Hover
from fleetrules.errors import (
    BoardError,
    FleetrulesError,
    Impossible,
    InputError,
    MoveError,
    NotUniformWarning,
    RuleError,
    Undecided,
)
from fleetrules.geometry.public import Geometry
from fleetrules.layouts.census import Count, Heatmap
from fleetrules.layouts.marking import Marking
from fleetrules.layouts.near_misses import NearMiss
from fleetrules.layouts.placing import Spot
from fleetrules.layouts.samples import Samples
from fleetrules.play.cells import KnownCell
from fleetrules.play.hints import Hint, hint
from fleetrules.play.record import WrongRecord
from fleetrules.play.replies import Reply
from fleetrules.play.shoot import AmbiguousShot, InvalidBoard
from fleetrules.play.telling.entries import LogEntry
from fleetrules.play.view import View
from fleetrules.proofs.diff import Difference
from fleetrules.proofs.findings import Finding
from fleetrules.proofs.options import Options
from fleetrules.proofs.prove import Proof
from fleetrules.proofs.selftest import Outcome
from fleetrules.puzzles.puzzle import Puzzle
from fleetrules.puzzles.solution import Solution
from fleetrules.simulation.playing import BotError
from fleetrules.simulation.results import Simulation, Variation
from fleetrules.validators.probe import ProbeReport
from fleetrules.validators.suite import Suite

__all__ = [
    "AmbiguousShot",
    "BoardError",
    "BotError",
    "Completions",
    "Config",
    "Count",
    "Difference",
    "Finding",
    "FleetrulesError",
    "Game",
    "Geometry",
    "Heatmap",
    "Hint",
    "Hover",
    "Impossible",
    "InputError",
    "InvalidBoard",
    "KnownCell",
    "Layout",
    "LogEntry",
    "Marking",
    "MoveError",
    "NearMiss",
    "NotUniformWarning",
    "Options",
    "Outcome",
    "ProbeReport",
    "Proof",
    "Puzzle",
    "Reply",
    "Report",
    "RuleError",
    "Rules",
    "Samples",
    "Shelf",
    "Simulation",
    "Solution",
    "Spot",
    "Suite",
    "Undecided",
    "Variation",
    "View",
    "Violation",
    "WrongRecord",
    "bot",
    "catalogue",
    "diff",
    "format_rules",
    "hint",
    "house_rules",
    "load",
    "load_all",
    "loads",
    "simulate",
    "vocabulary",
]
