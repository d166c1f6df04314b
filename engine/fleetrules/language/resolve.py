"""Text to a resolved ruleset. The passes run in the order of `_Resolver.run`."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import partial

from fleetrules.errors import RuleError
from fleetrules.language import fleet, settings
from fleetrules.language.builder import parse_expression
from fleetrules.language.definitions import Definitions
from fleetrules.language.inherit import SORTS, Merged, merge
from fleetrules.language.printer import Printer, quote
from fleetrules.language.scope import RULE, Reported, Scope, Stop
from fleetrules.language.shots import shots
from fleetrules.language.sources import Finder
from fleetrules.language.typecheck import check
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Rule, Ruleset, Test
from fleetrules.model.terms import Term, Type
from fleetrules.model.words import BUILT_IN_RULES, SETTINGS
from fleetrules.spans import Diagnostic, Source, Span
from fleetrules.wording import choices


def resolve(source: Source, finder: Finder, params: Mapping[str, int]) -> Ruleset:
    """Those of `params` that the ruleset declares override its own values."""
    scope = Scope()
    with _collecting():
        return _Resolver(merge(source, finder, scope), scope).run(params)


def condition(source: Source, ruleset: Ruleset) -> Term:
    """An expression about the layouts of a ruleset, as a claim would state it."""
    regions = {**ruleset.regions, "land": ruleset.land}
    kinds, labels = list(ruleset.kinds), ruleset.labels
    scope = Scope(ruleset.sorts, ruleset.params, regions, kinds, ruleset.topology, {None: labels})
    with _collecting():
        term = scope.attempt(lambda: check(parse_expression(source), Type.TRUTH, scope, RULE))
        scope.stop_on_errors()
    assert term
    return term


@contextlib.contextmanager
def _collecting() -> Iterator[None]:
    try:
        yield
    except Stop as stop:
        raise RuleError(*stop.args) from None


class _Resolver:
    def __init__(self, merged: Merged, scope: Scope) -> None:
        self._merged = merged
        self._scope = scope
        scope.declared = {name: SORTS[type(node)] for name, node in merged.named.items()}
        scope.declared = dict.fromkeys(sorted(scope.doubts.kinds), "ship kind") | scope.declared

    def run(self, overrides: Mapping[str, int]) -> Ruleset:
        merged, scope = self._merged, self._scope
        attempt, given, header = scope.attempt, merged.settings, merged.header
        for param in merged.of(s.Param):
            self._param(param, overrides)
        marks = attempt(partial(settings.marks, given))
        adjacency = attempt(partial(settings.adjacency, given, scope))
        self._fleet()
        Definitions(merged, scope).board_and_places()
        rules = [attempt(partial(self._rule, node)) for node in merged.of(s.Rule)]
        claims = [attempt(partial(self._rule, node)) for node in merged.of(s.Claim)]
        tests = [attempt(partial(self._test, node)) for node in merged.tests]
        shooting = attempt(partial(shots, merged, scope))
        scope.stop_on_errors()

        spans = dict.fromkeys(("ruleset", *BUILT_IN_RULES), header.span) | merged.blocks
        spans |= {name: node.span for name, node in merged.named.items()}
        for setting, rule in (("touch", "adjacency"), ("gap", "adjacency"), ("land", "land")):
            if setting in given:
                spans[rule] = given[setting].span
        land = scope.regions.pop("land")
        return Ruleset.model_validate(
            {
                "name": header.name.word,
                "description": header.text.value if header.text else "",
                "params": scope.params,
                "labels": scope.labels[None],
                "marks": marks,
                "land": land,
                "regions": scope.regions,
                "kinds": scope.kinds,
                "adjacency": adjacency,
                "rules": rules,
                "claims": claims,
                "tests": tests,
                "shots": shooting,
                "spans": spans,
                "unused": [n for n in (*scope.params, *scope.regions) if n not in scope.used],
                "sorts": scope.declared,
                "added": merged.added,
                "text": self._flattened(),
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
        if not scope.kind_names and not scope.doubts.may_change("fleet") and has_header:
            hint = "add `fleet { cruiser: line 3 }`, or `extends classic`"
            scope.report(Diagnostic.at(merged.header.span, "this ruleset has no ships", hint))
            scope.doubts.statements.add("extends")

    def _rule(self, node: s.Rule | s.Claim) -> Rule:
        term = check(node.value, Type.TRUTH, self._scope, RULE)
        text = node.text.value if node.text else ""
        return Rule(span=node.span, name=node.name.word, text=text, term=term)

    def _test(self, node: s.Test) -> Test:
        scope = self._scope
        single = settings.once_each(step for step in node.steps if step.word in ("board", "valid"))
        if "board" not in single:
            raise RuleError.at(node.text.span, "this test has no `board: […]`")
        if len(node.steps) == 1:
            raise RuleError.at(node.text.span, "this test expects nothing", "add `expect: valid`")
        rules = [*BUILT_IN_RULES, *(n for n, sort in scope.declared.items() if sort == "rule")]
        breaks = [step.values[0].span for step in node.steps if step.word == "breaks"]
        shots = [step.values for step in node.steps if step.word == "shoot"]
        for name in breaks:
            if scope.doubts.may_give(name.text):
                raise Reported
            if name.text not in rules:
                raise RuleError.at(name, f"no rule named `{name.text}`", choices(name.text, rules))
            if "valid" in single or shots:
                other = "be valid" if "valid" in single else "be shot at"
                raise RuleError.at(name, f"a board that breaks a rule cannot also {other}")
        rows = single["board"].values[0]
        assert isinstance(rows, s.Texts)
        return Test(
            span=node.span,
            text=node.text.value,
            rows=tuple(row.value for row in rows.items),
            valid=not breaks,
            breaks=tuple(name.text for name in breaks),
            shots=tuple((_text(move), _text(reply)) for move, reply in shots),
        )

    def _flattened(self) -> str:
        merged, scope = self._merged, self._scope
        labels = scope.labels[None]
        rewritten: dict[Span, str] = {
            span: quote(labels.describe(place))
            for span, place in scope.places.items()
            if scope.labels.get(span.source) != labels
        }
        rewritten |= {p.value.span: str(scope.params[p.name.word]) for p in merged.of(s.Param)}

        def block(word: str, *others: s.Node) -> list[s.Block]:
            given = [merged.settings[n] for n in SETTINGS.get(word, ()) if n in merged.settings]
            entries = (*given, *others)
            return [s.Block(span=merged.header.span, word=word, entries=entries)] if entries else []

        statements = [
            merged.header,
            *merged.of(s.Param),
            *merged.of(s.Region),
            *merged.of(s.Let),
            *block("board"),
            *block("fleet", *merged.of(s.Kind)),
            *block("adjacency"),
            *merged.of(s.Rule),
            *block("shots", *merged.of(s.Weapon), *merged.lines),
            *merged.of(s.Claim),
            *merged.tests,
        ]
        return Printer(rewritten=rewritten).file(statements)


def _text(node: s.Expr) -> str:
    assert isinstance(node, s.Text)
    return node.value
