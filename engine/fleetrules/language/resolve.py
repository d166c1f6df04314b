"""Loads a ruleset: runs each pass of the language in order, from rule files to a `Ruleset`.

`resolve` returns the ruleset or raises its mistakes. `analyse` never raises, and returns all that
it could work out, which editors need. `_analysis` and `_Resolver.run` have the order of the passes.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language import fleet, inherited, layering, overrides, players, settings
from fleetrules.language.blame import Paths, blamed
from fleetrules.language.builder import parse_expression
from fleetrules.language.combining import report_clashes
from fleetrules.language.definitions import Definitions
from fleetrules.language.extends import merge
from fleetrules.language.flatten import flattened
from fleetrules.language.merged import Entry, Merged
from fleetrules.language.names import bind_expression, bind_ruleset
from fleetrules.language.overrides import Override, Overrides
from fleetrules.language.params import param
from fleetrules.language.printer import Printer
from fleetrules.language.rule_tests import test_of
from fleetrules.language.scope import RULE, Scope, TooManyMistakes
from fleetrules.language.shots import shots
from fleetrules.language.sources import Finder
from fleetrules.language.symbols import Names, Sort, Symbol
from fleetrules.language.typecheck import check
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Rule, Ruleset
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.spans import Diagnostic, Source, Span


class Analysis(NamedTuple):
    """All that a load could work out. It has a ruleset if and only if it has no diagnostics."""

    diagnostics: list[Diagnostic]
    symbols: list[Symbol]
    references: dict[Span, Symbol]
    ruleset: Ruleset | None
    scope: Scope
    # None if too many mistakes came before the files were merged.
    merged: Merged | None


class Recipe(NamedTuple):
    """All that a ruleset is loaded from: one file, or a game and its house rules."""

    sources: tuple[Source, ...]
    finder: Finder
    overrides: Overrides = Overrides()
    # Once it is loaded, the items of `Ruleset.parents`, which a pickled ruleset does not keep.
    parents: tuple[tuple[Span, Source], ...] = ()

    @classmethod
    def standalone(cls, source: Source) -> "Recipe":
        """The recipe for a text that may extend nothing, so that loading it reads no file."""
        return cls((source,), Finder(offered={}))


def analyse(recipe: Recipe) -> Analysis:
    """Run all passes, and name the house rules or settings behind each mistake. It never raises."""
    found = _analysis(recipe)
    if not found.diagnostics or not found.merged:
        return found

    def trial(without: Paths, settings: tuple[Override, ...]) -> list[Diagnostic]:
        return _analysis(recipe, without, settings).diagnostics

    def apart(entries: Sequence[Entry]) -> list[Diagnostic]:
        sources = tuple(entry.source for entry in entries)
        return _analysis(recipe._replace(sources=sources), only=()).diagnostics

    settings = recipe.overrides.split(found.merged).settings
    # A clash names its entries already.
    clashing = Scope()
    with contextlib.suppress(TooManyMistakes):
        report_clashes(found.merged.clashes, clashing)
    others = [mistake for mistake in found.diagnostics if mistake not in clashing.diagnostics]
    named = blamed(
        others, found.merged.lists, settings, trial, apart, found.merged.header.name.word
    )
    return found._replace(diagnostics=[*clashing.mistakes(), *named][: limits.ERRORS_SHOWN])


def _analysis(
    recipe: Recipe, without: Paths = frozenset(), only: tuple[Override, ...] | None = None
) -> Analysis:
    """Run all passes once. `without` are entries to skip, and `only` the settings to keep."""
    scope, merged, ruleset = Scope(), None, None
    with contextlib.suppress(TooManyMistakes):
        merged = merge(recipe.sources, recipe.finder, scope, without)
        params, settings = recipe.overrides.split(merged)
        settings = settings if only is None else only
        overrides.apply(settings, merged, scope)
        overrides.decide_params(params, merged)
        inherited.settle_teams(merged.settings)
        report_clashes(merged.clashes, scope)
        bind_ruleset(merged, scope)
        ruleset = _Resolver(merged, scope, settings).run(params)
    names = scope.names
    return Analysis(scope.mistakes(), names.symbols, names.references, ruleset, scope, merged)


def resolve(recipe: Recipe) -> Ruleset:
    analysis = analyse(recipe)
    if analysis.ruleset is None:
        raise RuleError(*analysis.diagnostics)
    return analysis.ruleset


def names_in(recipe: Recipe) -> dict[str, s.Named]:
    """What the files declare, whether or not they would load."""
    with contextlib.suppress(TooManyMistakes):
        return merge(recipe.sources, recipe.finder, Scope()).named
    return {}


def condition(source: Source, ruleset: Ruleset) -> Term:
    """Parse and check a condition on a ruleset's layouts, such as one that `prove` is given.

    It may read `player`, which is filled in if the ruleset has one chosen.
    """
    expression, scope = parse_expression(source), _scope_of(ruleset)
    bind_expression(expression, scope)
    with contextlib.suppress(TooManyMistakes):
        if term := scope.attempt(partial(check, expression, Type.TRUTH, scope, RULE)):
            if ruleset.player is None:
                return term
            return players.filled(term, ruleset.player, ruleset.topology)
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
        players=ruleset.shots.players,
        topology=ruleset.topology,
        labels={None: ruleset.labels} | ruleset.file_labels,
    )


class _Resolver:
    """Builds the `Ruleset` from merged statements whose names have been resolved."""

    def __init__(self, merged: Merged, scope: Scope, changes: Sequence[Override]) -> None:
        """`changes` are the settings that make it another game than its file describes."""
        self._merged = merged
        self._scope = scope
        self._changes = changes

    def run(self, values: Mapping[str, Override]) -> Ruleset | None:
        """The ruleset, with these values for its params, or None if it has any mistake."""
        merged, scope = self._merged, self._scope
        attempt, given, header = scope.attempt, merged.settings, merged.header
        written = merged.of(s.Param)
        params = [
            attempt(partial(param, node, values.get(node.name.word), scope)) for node in written
        ]
        scope.params |= {each.name: each.value for each in params if each}
        definitions = Definitions(merged, scope)
        definitions.define_sizes()
        marks = attempt(partial(settings.marks, given))
        adjacency = attempt(partial(settings.adjacency, given, scope))
        scope.players = attempt(partial(settings.players, given, scope))
        self._fleet()
        definitions.define_board_and_rest()
        rules = [attempt(partial(_rule, node, scope)) for node in merged.of(s.Rule)]
        if self._changes:
            self._leave_out_what_no_longer_loads()
        claims = [attempt(partial(_rule, node, scope)) for node in merged.of(s.Claim)]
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
        flat = flattened(merged, scope)
        return Ruleset.model_validate(
            {
                "name": header.name.word,
                "description": header.text.value if header.text else "",
                "params": scope.params,
                "declared_params": params,
                "layout_settings": overrides.of_layouts(self._changes, merged.named),
                "labels": scope.labels[None],
                "file_labels": {file: scope.labels[file] for file in merged.file_states},
                "marks": marks,
                "land": land,
                "regions": regions,
                "lets": scope.lets,
                "texts": _texts(merged),
                "kinds": scope.kinds,
                "adjacency": adjacency,
                "rules": rules,
                "alike": players.alike(scope.kinds, list(filter(None, rules))),
                "claims": claims,
                "tests": tests,
                "shots": shooting,
                "spans": spans,
                "unused": [name for name in named if declared[name] not in scope.names.used],
                "sorts": {name: str(symbol.sort) for name, symbol in declared.items()},
                "added": list(layering.additions(merged)),
                "hidings": list(layering.hidings(merged)),
                "written_out": layering.written_out(merged),
                "files": [layer.source for layer in merged.layers],
                "parents": {span: file.span.source for span, file in merged.parents.items()},
                "flat": flat,
                "text": Printer(rewritten=flat.rewritten).file(flat.statements),
            }
        )

    def _leave_out_what_no_longer_loads(self) -> None:
        """Drop the claims and tests that speak of a cell or a kind that a setting has removed."""
        merged = self._merged

        def loads(step: Callable[[Scope], object]) -> bool:
            apart = replace(self._scope, diagnostics=[])
            with contextlib.suppress(TooManyMistakes):
                return apart.attempt(partial(step, apart)) is not None and not apart.diagnostics
            return False

        merged.tests = [node for node in merged.tests if loads(partial(test_of, node))]
        for claim in merged.of(s.Claim):
            if not loads(partial(_rule, claim)):
                del merged.named[claim.name.word], self._scope.names.declared[claim.name.word]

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
        elif all(map(overrides.is_decoy, merged.of(s.Kind))) and not scope.doubts.statements:
            hint = "add a kind without `decoy`"
            scope.report(Diagnostic.at(merged.blocks["fleet"], "this fleet has only decoys", hint))


def _texts(merged: Merged) -> dict[str, str]:
    """The texts for `Ruleset.texts`. A param, a rule and a claim each hold their own."""
    return {
        node.name.word: node.text.value
        for node in merged.of(s.Described)
        if node.text and node.text.value and not isinstance(node, s.Param | s.Rule | s.Claim)
    }


def _rule(node: s.Rule | s.Claim, scope: Scope) -> Rule:
    term = check(node.value, Type.TRUTH, scope, RULE)
    text = node.text.value if node.text else ""
    each = players.for_each(term, scope.players or 1, scope.topology)
    if len(each) == 1:
        return Rule(span=node.span, name=node.name.word, text=text, term=each[0])
    return Rule(span=node.span, name=node.name.word, text=text, term=term, by_player=each)
