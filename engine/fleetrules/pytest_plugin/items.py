"""A rule file as pytest collects it, with an item for each of its tests and claims."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from fleetrules import limits
from fleetrules.api.loading import load
from fleetrules.api.rules import Rules
from fleetrules.budget import Budget
from fleetrules.cli.pictures import picture
from fleetrules.config import Config, nearest
from fleetrules.errors import FleetrulesError, InputError
from fleetrules.proofs.selftest import Outcome, SelfTest, self_tests
from fleetrules.wording import printable


class RuleFile(pytest.File):
    """A rule file that was asked for. If it does not load, that is a collection error."""

    def collect(self) -> Iterator["RuleItem"]:
        try:
            rules, budget = self._rules(), _budget(self.config)
        except FleetrulesError as error:
            raise self.CollectError(printable(str(error))) from None
        seen = Counter[str]()
        for test in self_tests(rules._compiled):
            # In brackets, pytest takes any text back as part of a node id, even `::`.
            name = f"{test.kind}[{printable(test.name)}]"
            seen[name] += 1
            if seen[name] > 1:
                name = f"{name[:-1]} #{seen[name]}]"
            yield RuleItem.from_parent(self, name=name, rules=rules, test=test, budget=budget)

    def _rules(self) -> Rules:
        """The file as `fleetrules test` loads it, or else with the config that lies above it."""
        config = Config.read()
        if config.file is None:
            config = nearest(self.path.parent)
        here = Path.cwd()
        path = self.path.relative_to(here) if self.path.is_relative_to(here) else self.path
        # The boards of tests are fixed, so the config's `[settings]` are left out.
        return load(path, config=replace(config, settings={}))


def _budget(config: pytest.Config) -> Budget:
    try:
        written = config.getini("fleetrules_timeout")
        return Budget.of(limits.TIMEOUT if written in (None, "") else float(written))
    except (TypeError, ValueError, InputError, pytest.UsageError):
        raise InputError("fleetrules_timeout takes a number of seconds, or 0 for none") from None


class RuleItem(pytest.Item):
    """One `test` block or `claim`. It passes only if it is known to hold."""

    def __init__(self, *, rules: Rules, test: SelfTest, budget: Budget, **node: Any) -> None:
        super().__init__(**node)
        self._rules, self._test, self._budget = rules, test, budget
        # Some plugins, such as pytest-lsp, fail on an item that has no table of its fixtures.
        self.funcargs: dict[str, object] = {}

    def runtest(self) -> None:
        outcome = self._test.run(self._budget.renewed())
        if outcome.verdict != "passed":
            pytest.fail(printable("\n".join(self._report(outcome))), pytrace=False)

    def _report(self, outcome: Outcome) -> Iterator[str]:
        if outcome.verdict == "unknown":
            has_run_out = "time-out" in outcome.message
            hint = "; the ini option `fleetrules_timeout` allows more" if has_run_out else ""
            yield f"unknown: {outcome.message}{hint}"
        else:
            yield outcome.message
        if rows := outcome.counterexample.grid if outcome.counterexample else outcome.board:
            for line in picture(self._rules.geometry, rows, outcome.cells):
                yield "".join(text for text, _ in line).rstrip()
        yield f'{outcome.file}:{outcome.line}: {outcome.kind} "{outcome.name}"'

    def reportinfo(self) -> tuple[Path, int, str]:
        """Where it is written, with lines counted from 0. An inherited one has the file's first."""
        is_own = Path(self._test.span.source.name).name == self.path.name
        return self.path, self._test.span.line - 1 if is_own else 0, self.name
