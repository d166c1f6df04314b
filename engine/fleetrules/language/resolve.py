"""Text to a resolved ruleset. The passes run in the order of `analyse` and `_Resolver.run`."""

import contextlib
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from fleetrules.errors import RuleError
from fleetrules.language import fleet, settings
from fleetrules.language.builder import parse_expression
from fleetrules.language.definitions import Definitions
from fleetrules.language.flatten import flattened
from fleetrules.language.inherit import Merged, merge
from fleetrules.language.names import bind_expression, bind_ruleset
from fleetrules.language.scope import RULE, Scope, Stop
from fleetrules.language.shots import shots
from fleetrules.language.sources import Finder
from fleetrules.language.symbols import Names, Sort, Symbol
from fleetrules.language.tests import test_of
from fleetrules.language.typecheck import check
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Rule, Ruleset
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.spans import Diagnostic, Source, Span


class Analysis(NamedTuple):
    """All that is known of a rule file. It has a ruleset just if it has no diagnostics."""

    diagnostics: list[Diagnostic]
    symbols: list[Symbol]
    references: dict[Span, Symbol]
    ruleset: Ruleset | None
    scope: Scope
    # None if too many mistakes came before the files were merged.
    merged: Merged | None


def analyse(source: Source, finder: Finder, params: Mapping[str, int] | None = None) -> Analysis:
    """Never raises, whatever the text. `params` override those that the ruleset declares."""
    scope, merged, ruleset = Scope(), None, None
    with contextlib.suppress(Stop):
        merged = merge(source, finder, scope)
        bind_ruleset(merged, scope)
        ruleset = _Resolver(merged, scope).run(params or {})
    names = scope.names
    return Analysis(scope.mistakes(), names.symbols, names.references, ruleset, scope, merged)


def resolve(source: Source, finder: Finder, params: Mapping[str, int]) -> Ruleset:
    analysis = analyse(source, finder, params)
    if analysis.ruleset is None:
        raise RuleError(*analysis.diagnostics)
    return analysis.ruleset


def condition(source: Source, ruleset: Ruleset) -> Term:
    """An expression about the layouts of a ruleset, as a claim would state it."""
    expression, scope = parse_expression(source), _scope_of(ruleset)
    bind_expression(expression, scope)
    with contextlib.suppress(Stop):
        if term := scope.attempt(partial(check, expression, Type.TRUTH, scope, RULE)):
            return term
    raise RuleError(*scope.mistakes())


def _scope_of(ruleset: Ruleset) -> Scope:
    spans = ruleset.spans
    declared = {name: Symbol(name, Sort(sort), spans[name]) for name, sort in ruleset.sorts.items()}
    numbers = {n: Symbol(n, Sort.NUMBER, kind.span) for kind in ruleset.kinds for n in kind.numbers}
    return Scope(
        names=Names(declared, numbers),
        params=ruleset.params,
        regions={**ruleset.regions, "land": ruleset.land},
        lets=ruleset.lets,
        variables={var.name: var for var in ruleset.shots.variables},
        kinds=list(ruleset.kinds),
        topology=ruleset.topology,
        labels={None: ruleset.labels} | ruleset.file_labels,
    )


class _Resolver:
    def __init__(self, merged: Merged, scope: Scope) -> None:
        self._merged = merged
        self._scope = scope

    def run(self, overrides: Mapping[str, int]) -> Ruleset | None:
        merged, scope = self._merged, self._scope
        attempt, given, header = scope.attempt, merged.settings, merged.header
        for param in merged.of(s.Param):
            self._param(param, overrides)
        definitions = Definitions(merged, scope)
        definitions.sizes()
        marks = attempt(partial(settings.marks, given))
        adjacency = attempt(partial(settings.adjacency, given, scope))
        self._fleet()
        definitions.board_and_rest()
        rules = [attempt(partial(self._rule, node)) for node in merged.of(s.Rule)]
        claims = [attempt(partial(self._rule, node)) for node in merged.of(s.Claim)]
        tests = [attempt(partial(test_of, node, scope)) for node in merged.tests]
        shooting = attempt(partial(shots, merged, scope))
        if scope.diagnostics:
            return None

        spans = dict.fromkeys(("ruleset", *BUILT_IN_RULES), header.span) | merged.blocks
        spans |= {name: node.span for name, node in merged.named.items()}
        for setting, rule in (("touch", "adjacency"), ("gap", "adjacency"), ("land", "land")):
            if setting in given:
                spans[rule] = given[setting].span
        regions, declared = dict(scope.regions), scope.names.declared
        land = regions.pop("land")
        named = scope.names.of_sort(Sort.PARAM, Sort.REGION, Sort.LET)
        return Ruleset.model_validate(
            {
                "name": header.name.word,
                "description": header.text.value if header.text else "",
                "params": scope.params,
                "labels": scope.labels[None],
                "file_labels": {file: scope.labels[file] for file in merged.history},
                "marks": marks,
                "land": land,
                "regions": regions,
                "lets": scope.lets,
                "kinds": scope.kinds,
                "adjacency": adjacency,
                "rules": rules,
                "claims": claims,
                "tests": tests,
                "shots": shooting,
                "spans": spans,
                "unused": [name for name in named if declared[name] not in scope.names.used],
                "sorts": {name: str(symbol.sort) for name, symbol in declared.items()},
                "added": merged.added,
                "text": flattened(merged, scope),
            }
        )

    def _param(self, node: s.Param, overrides: Mapping[str, int]) -> None:
        def written() -> int:
            negative = isinstance(node.value, s.Unary) and node.value.operator == "-"
            digits = getattr(node.value, "operand", None) if negative else node.value
            if not isinstance(digits, s.Number):
                raise RuleError.at(node.value.span, "a param is a whole number, such as 3")
            return -digits.value if negative else digits.value

        name, value = node.name.word, self._scope.attempt(written)
        if value is not None:
            self._scope.params[name] = overrides.get(name, value)

    def _fleet(self) -> None:
        merged, scope = self._merged, self._scope
        for node in merged.of(s.Kind):
            if kind := scope.attempt(partial(fleet.kind, node, merged.settings, scope)):
                scope.kinds.append(kind)
            else:
                scope.doubts.statements.add("fleet")
        has_header = "ruleset" not in scope.doubts.statements
        if (
            not scope.names.of_sort(Sort.KIND)
            and not scope.doubts.may_change("fleet")
            and has_header
        ):
            hint = "add `fleet { cruiser: line 3 }`, or `extends classic`"
            scope.report(Diagnostic.at(merged.header.span, "this ruleset has no ships", hint))
            scope.doubts.statements.add("extends")

    def _rule(self, node: s.Rule | s.Claim) -> Rule:
        term = check(node.value, Type.TRUTH, self._scope, RULE)
        text = node.text.value if node.text else ""
        return Rule(span=node.span, name=node.name.word, text=text, term=term)
