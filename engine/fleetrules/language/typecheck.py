"""Expressions to terms: resolves names, checks types, folds constants and bounds the work."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from fleetrules import limits
from fleetrules.errors import InputError, RuleError, Span, choices, plural, shorten, suggest
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.scope import Context, Reported, Scope
from fleetrules.model import syntax as s
from fleetrules.model import words
from fleetrules.model.terms import Clause, Folding, Reads, Term, Type

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES = Type
_ITEMS = {SHIPS: (SHIP,), PAIRS: (SHIP, SHIP), PLACES: (PLACE,)}
_CELL_BITS = (limits.SIDE**2).bit_length()
# `for ship in ships` and `for row in rows` are too natural to refuse.
_FREE_FOR_LOOPS = ("ship", "row", "column")
_HINTS = {
    (NUMBER, TRUTH): "compare it, as in `… > 0`",
    (TRUTH, NUMBER): "write `1 if … else 0`, or use `count(… if …)`",
    (PLACE, NUMBER): "`cells(…)` gives its number of cells",
    (SHIP, NUMBER): "`.size` gives its number of cells",
    (SHIPS, NUMBER): "`count(…)` gives the number of ships",
    (SHIPS, SHIP): "take one at a time, as in `all(s.size > 1 for s in ships)`",
    (PLACE, TRUTH): "did you mean `overlaps(…, …)`?",
}


def check(
    node: s.Expr, wanted: Type, scope: Scope, context: Context, only_guide: bool = False
) -> Term:
    checker = _Checker(scope, context)
    term = checker.infer(node, wanted) if only_guide else checker.expect(node, wanted)
    scope.work += term.work
    if scope.work - term.work <= limits.TOTAL_WORK < scope.work:
        raise RuleError.at(
            node.span,
            f"the expressions up to here may take more than the limit of {limits.TOTAL_WORK:,} "
            "steps on one layout",
        )
    return term


def constant(node: s.Expr, wanted: Type, scope: Scope, context: Context) -> int:
    term = check(node, wanted, scope, context)
    if scope.work > limits.TOTAL_WORK:
        raise Reported
    value: int = closure(term, scope.grid)(Scene())
    return value


def _mismatch(term: Term, wanted: Type) -> RuleError:
    hint = _HINTS.get((term.type, wanted), "")
    return RuleError.at(term.span, f"expected {wanted.value}, but this is {term.type.value}", hint)


def _const(value: Any, type_: Type, span: Span) -> Term:
    size = value.bit_length() if type_ is NUMBER else len(value) if type_ is PLACES else 0
    return Term("const", type_, span, value, size=size)


class _Checker:
    def __init__(self, scope: Scope, context: Context) -> None:
        self._scope = scope
        self._context = context
        self._variables: list[tuple[str, Type]] = []
        self._every_kind = frozenset(range(len(scope.kinds)))

    def expect(self, node: s.Expr, wanted: Type) -> Term:
        return self._convert(self.infer(node, wanted), wanted)

    def _convert(self, term: Term, wanted: Type) -> Term:
        if term.type is wanted:
            return term
        if wanted is not PLACE or term.type not in (SHIP, SHIPS):
            raise _mismatch(term, wanted)
        if term.op == "fleet" and term.value == self._every_kind:
            return Term("occupied", PLACE, term.span, reads=Reads.OCCUPIED)
        return self._make("place", PLACE, term.span, [term], work=term.size)

    def _each(self, nodes: Iterable[s.Expr], wanted: Iterable[Type | None]) -> list[Term]:
        """Check all of the nodes, so that one run reports the mistakes in each."""
        terms = []
        for node, type_ in zip(nodes, wanted, strict=False):
            step = partial(self.expect, node, type_) if type_ else partial(self.infer, node)
            terms.append(self._scope.attempt(step))
        if None in terms:
            raise Reported
        return [term for term in terms if term]

    def _make(
        self, op: str, type_: Type, span: Span, args: Sequence[Term], value: Any = None, **own: Any
    ) -> Term:
        reads = own.get("reads", Reads.NOTHING)
        for arg in args:
            reads |= arg.reads
        free = frozenset[int]().union(*(arg.free for arg in args))
        work = 1 + own.get("work", 0) + sum(arg.work for arg in args)
        term = Term(op, type_, span, value, tuple(args), reads, free, work, own.get("size", 0))
        if work > limits.WORK:
            message = f"this may take more than the limit of {limits.WORK:,} steps on one layout"
            raise RuleError.at(span, message, "use fewer nested loops")
        if type_ is NUMBER and term.size * 0.3 > limits.RESULT_DIGITS:
            raise RuleError.at(span, f"this may pass the limit of {limits.RESULT_DIGITS} digits")
        if op != "fold" and all(arg.op == "const" for arg in args):
            return _const(closure(term, self._scope.grid)(Scene()), type_, span)
        return term

    def _allow(self, reads: Reads, name: s.Name) -> Reads:
        if reads & ~self._context.may_read:
            raise RuleError.at(name.span, f"`{name.word}` has no meaning in {self._context.where}")
        return reads

    def _need_board(self, span: Span) -> None:
        if not self._context.has_board:
            message = f"`{shorten(span.text)}` has no meaning in {self._context.where}"
            raise RuleError.at(span, message)

    def infer(self, node: s.Expr, wanted: Type | None = None) -> Term:
        """`wanted` only guides: it tells text from a place, and words an unknown name's error."""
        match node:
            case s.Number(value=number):
                return _const(number, NUMBER, node.span)
            case s.Text(value=text) if wanted is TEXT:
                return _const(text, TEXT, node.span)
            case s.Text():
                return self._place(node, wanted)
            case s.Name():
                return self._name(node, wanted)
            case s.Group(inner=inner):
                return self.infer(inner, wanted)
            case s.Unary(operator="not", operand=operand):
                return self._make("not", TRUTH, node.span, [self.expect(operand, TRUTH)])
            case s.Unary(operand=operand):
                term = self.expect(operand, NUMBER)
                return self._make("minus", NUMBER, node.span, [term], size=term.size)
            case s.Chain():
                return self._chain(node)
            case s.Conditional():
                return self._conditional(node, wanted)
            case s.Attribute():
                return self._attribute(node)
            case s.Call():
                return self._call(node)
            case s.Fold():
                return self._fold(node)
        raise RuleError.at(node.span, "a list has no meaning here", "places are joined with `|`")

    def _place(self, node: s.Text, wanted: Type | None) -> Term:
        if wanted in (NUMBER, TRUTH):
            hint = "leave the quotes out" if node.value.isdecimal() else "positions count from 1"
            raise RuleError.at(
                node.span,
                f"expected {wanted.value}, but this is text",
                hint if wanted is NUMBER else "",
            )
        self._need_board(node.span)
        labels = self._scope.labels
        try:
            place = labels.get(node.span.source, labels[None]).place(node.value)
        except InputError as error:
            known = node.value in self._scope.declared or node.value in words.VALUES
            hint = "a name takes no quotes" if known else ""
            raise RuleError.at(node.span, str(error), hint) from None
        self._scope.places[node.span] = place
        return _const(place, PLACE, node.span)

    def _fleet(self, kinds: frozenset[int], span: Span) -> Term:
        most = sum(self._scope.kinds[kind].most for kind in kinds)
        return Term("fleet", SHIPS, span, kinds, reads=Reads.FLEET, work=1 + most // 4, size=most)

    def _name(self, node: s.Name, wanted: Type | None) -> Term:
        word, span, scope = node.word, node.span, self._scope
        for slot, (name, type_) in reversed(list(enumerate(self._variables))):
            if name == word:
                return Term("variable", type_, span, slot, free=frozenset([slot]))
        scope.used.add(word)
        if word in ("true", "false"):
            return _const(word == "true", TRUTH, span)
        if word in scope.params:
            return _const(scope.params[word], NUMBER, span)
        sort = scope.declared.get(word)
        if sort is None and word not in (*words.VALUES, *words.SHOT_VALUES):
            raise self._unknown(node, wanted)
        if sort in ("rule", "claim", "weapon"):
            raise RuleError.at(span, f"`{word}` is a {sort}, which has no value")
        if sort != "param":
            self._need_board(span)
        grid = scope.grid
        places = {"edge": grid.edge, "corners": grid.corners}
        if (place := scope.regions.get(word, places.get(word))) is not None:
            return _const(place, PLACE, span)
        if word in ("rows", "columns"):
            return _const(getattr(grid, word), PLACES, span)
        if word in words.SHOT_VALUES:
            reads = self._allow(Reads[word.upper()], node)
            type_ = {"own": SHIPS, "cell": PLACE, "ship": SHIP}[word]
            return Term(word, type_, span, reads=reads, size=sum(k.most for k in scope.kinds))
        if word == "ships" or sort == "ship kind":
            self._allow(Reads.FLEET, node)
            kinds = [i for i, kind in enumerate(scope.kinds) if word in ("ships", kind.name)]
            if kinds:
                return self._fleet(frozenset(kinds), span)
        raise Reported  # Its own definition has the mistake.

    def _unknown(self, node: s.Name, wanted: Type | None) -> RuleError:
        word, scope = node.word, self._scope
        if word in words.KEYWORDS:
            return RuleError.at(node.span, f"expected a value before `{word}`")
        if word in words.RESERVED:
            return RuleError.at(node.span, f"`{word}` needs brackets", f"write `{word}(…)`")
        variables = [name for name, _ in self._variables]
        hint = suggest(word, [*variables, *scope.declared, *words.VALUES, *words.SHOT_VALUES])
        if scope.labels and scope.labels[None].find(word) is not None:
            hint = f'a place takes quotes: "{word}"'
        what = {SHIPS: "no ship kind", PLACE: "no region or ship", NUMBER: "no param", None: ""}
        return RuleError.at(node.span, f"{what.get(wanted) or 'nothing'} named `{word}`", hint)

    def _chain(self, node: s.Chain) -> Term:
        operators, span, count = node.operators, node.span, len(node.operands)
        if operators[0] in ("and", "or"):
            return self._make(operators[0], TRUTH, span, self._each(node.operands, [TRUTH] * count))
        if operators[0] in (*words.COMPARISONS, "in", "not in"):
            parts = self._comparisons(node)
            return parts[0] if count == 2 else self._make("and", TRUTH, span, parts)
        terms = self._each(node.operands, [None] * count)
        if terms[0].type is NUMBER and operators[0] not in "|&":
            return self._arithmetic(node, terms)
        if any(operator not in words.SET_OPERATORS for operator in operators):
            if terms[0].type is PLACE and "+" in operators:
                raise RuleError.at(span, "`+` adds numbers", "join places with `|`")
            raise _mismatch(terms[0], NUMBER)
        if all(term.op == "fleet" for term in terms):
            kinds = terms[0].value
            for operator, term in zip(operators, terms[1:], strict=True):
                kinds = words.SET_OPERATORS[operator](kinds, term.value)
            return self._fleet(kinds, span)
        places = [self._convert(term, PLACE) for term in terms]
        return self._make("chain", PLACE, span, places, operators)

    def _arithmetic(self, node: s.Chain, terms: list[Term]) -> Term:
        terms = [self._convert(term, NUMBER) for term in terms]
        size = terms[0].size
        for i, operator in enumerate(node.operators, 1):
            if operator in ("//", "%"):
                terms[i] = divisor = self._folded(terms[i])
                if divisor.op != "const" or divisor.value == 0:
                    raise RuleError.at(divisor.span, "a divisor must be a constant other than 0")
            size = size + terms[i].size if operator == "*" else max(size, terms[i].size)
        size += len(terms).bit_length()
        return self._make("chain", NUMBER, node.span, terms, node.operators, size=size)

    def _folded(self, term: Term) -> Term:
        """The term as a constant, if it is one in disguise."""
        self._scope.work += term.work
        if term.reads or term.free or self._scope.work > limits.TOTAL_WORK:
            return term
        return _const(closure(term, self._scope.grid)(Scene()), term.type, term.span)

    def _comparisons(self, node: s.Chain) -> list[Term]:
        is_named = any(isinstance(o, s.Attribute) and o.name.word == "name" for o in node.operands)
        guides = [TEXT if is_named and isinstance(o, s.Text) else None for o in node.operands]
        links = zip(node.operators, pairwise(self._each(node.operands, guides)), strict=True)
        spans = [
            Span(node.span.source, left.span.start, right.span.end)
            for left, right in pairwise(node.operands)
        ]
        return [self._compare(op, *sides, at) for (op, sides), at in zip(links, spans, strict=True)]

    def _compare(self, operator: str, left: Term, right: Term, span: Span) -> Term:
        if operator in ("in", "not in"):
            member = self._member(left, right, span)
            return member if operator == "in" else self._make("not", TRUTH, span, [member])
        type_ = NUMBER
        if operator in ("==", "!="):
            type_ = left.type if left.type in (NUMBER, TRUTH, TEXT) else PLACE
            if left.type is SHIP and right.type is SHIPS:
                raise RuleError.at(span, "one ship is never equal to ships", "ask with `in`")
            type_ = SHIP if left.type is right.type is SHIP else type_
            type_ = NUMBER if right.type is NUMBER else type_
        names = [kind.name for kind in self._scope.kinds]
        for side in (left, right):
            if side.type is TEXT and side.op == "const" and side.value not in names:
                hint = choices(side.value, names)
                raise RuleError.at(side.span, f"no ship kind named `{shorten(side.value)}`", hint)
        sides = [self._convert(left, type_), self._convert(right, type_)]
        return self._make("compare", TRUTH, span, sides, operator)

    def _member(self, left: Term, right: Term, span: Span) -> Term:
        if left.type is not SHIP or right.type is not SHIPS:
            places = [self._convert(left, PLACE), self._convert(right, PLACE)]
            return self._make("call", TRUTH, span, places, words.FUNCTIONS["inside"])
        # A kind's name asks for the kind alone, so it serves for the shooter's ships too.
        in_game = Reads.OWN in self._context.may_read
        if right.op == "fleet" and not (in_game and right.span.text == "ships"):
            return self._make("of_kind", TRUTH, span, [left], right.value)
        return self._make("member", TRUTH, span, [left, right], work=right.size // 8)

    def _conditional(self, node: s.Conditional, wanted: Type | None) -> Term:
        guide = wanted if wanted in (NUMBER, TRUTH, PLACE) else None
        steps = [partial(self.expect, node.condition, TRUTH)]
        steps += [partial(self.infer, branch, wanted) for branch in (node.then, node.otherwise)]
        test, then, otherwise = [self._scope.attempt(step) for step in steps]
        if not (test and then and otherwise):
            raise Reported
        mixed = then.type is not otherwise.type and then.type in (SHIP, SHIPS)
        type_ = guide or (PLACE if mixed else then.type)
        branches = [self._convert(then, type_), self._convert(otherwise, type_)]
        size = max(then.size, otherwise.size)
        return self._make("if", type_, node.span, [test, *branches], size=size)

    def _attribute(self, node: s.Attribute) -> Term:
        ship, word, kinds = self.expect(node.owner, SHIP), node.name.word, self._scope.kinds
        make = partial(self._make, span=node.span, args=[ship])
        if word in words.ATTRIBUTES:
            return make("attribute", words.ATTRIBUTES[word], value=word, size=_CELL_BITS)
        if word in words.SHOT_ATTRIBUTES:
            reads = self._allow(Reads.DAMAGE, node.name)
            if word == "name":
                return make("table", TEXT, value=tuple(kind.name for kind in kinds))
            type_ = words.SHOT_ATTRIBUTES[word]
            return make("attribute", type_, value=word, reads=reads, size=_CELL_BITS)
        given = dict.fromkeys(name for kind in kinds for name in kind.numbers)
        if word not in given:
            if len(kinds) < list(self._scope.declared.values()).count("ship kind"):
                raise Reported
            hint = choices(word, [*words.ATTRIBUTES, *given])
            raise RuleError.at(node.name.span, f"a ship has no `.{word}`", hint)
        table = tuple(kind.numbers.get(word, 0) for kind in kinds)
        return make("table", NUMBER, value=table, size=max(n.bit_length() for n in table))

    def _collection(self, node: s.Expr) -> Term:
        term = self.infer(node, SHIPS)
        if term.type not in _ITEMS:
            message = f"expected ships, pairs, `rows` or `columns`, but this is {term.type.value}"
            hint = "`cells(…)` counts the cells of a place" if term.type is PLACE else ""
            raise RuleError.at(node.span, message, hint)
        return term

    def _call(self, node: s.Call) -> Term:
        word, span = node.name.word, node.span
        function = words.FUNCTIONS.get(word)
        if function is None and word not in ("pairs", "count"):
            if word in words.FOLDS:
                raise RuleError.at(span, f"`{word}` needs a loop", f"`{word}(… for s in ships)`")
            hint = choices(word, [*words.FUNCTIONS, *words.FOLDS, "pairs"])
            raise RuleError.at(node.name.span, f"no function named `{word}`", hint)
        self._need_board(node.name.span)
        arity = len(function.parameters) if function else 1
        if len(node.arguments) != arity:
            message = f"`{word}` takes {plural(arity, 'value')}, not {len(node.arguments)}"
            raise RuleError.at(span, message)
        if word == "count":
            items = self._collection(node.arguments[0])
            return self._make("count", NUMBER, span, [items], size=items.size.bit_length())
        if function is None:
            ships = self.expect(node.arguments[0], SHIPS)
            size = ships.size * (ships.size - 1) // 2
            return self._make("pairs", PAIRS, span, [ships], size=size, work=size // 4)
        args = self._each(node.arguments, function.parameters)
        # Places on a large board are long integers, so each step on them counts for more.
        work = function.work * (1 + len(self._scope.grid.cells) // 4000)
        term = self._make("call", function.result, span, args, function, work=work, size=_CELL_BITS)
        if word in ("row", "column") and term.op == "const" and not term.value:
            count = len(getattr(self._scope.grid, f"{word}s"))
            hint = f"{word}s run from 1 to {count}"
            raise RuleError.at(span, f"{word} {args[0].value} is not on the board", hint)
        return term

    def _clause(self, loop: s.Loop) -> Clause:
        over = self._collection(loop.over)
        types = _ITEMS[over.type]
        if len(loop.names) != len(types):
            hint = "`for a, b in pairs(ships)`" if len(types) == 2 else "two names go with `pairs`"
            raise RuleError.at(loop.span, f"this loop takes {plural(len(types), 'name')}", hint)
        first = len(self._variables)
        for name, type_ in zip(loop.names, types, strict=True):
            taken = name.word in words.RESERVED and name.word not in _FREE_FOR_LOOPS
            if taken or name.word in dict(self._variables[first:]):
                raise RuleError.at(name.span, f"`{name.word}` is taken", "try a name such as `s`")
            self._variables.append((name.word, type_))
        conditions = self._each(loop.conditions, [TRUTH] * len(loop.conditions))
        return Clause(tuple(range(first, len(self._variables))), over, tuple(conditions))

    def _fold(self, node: s.Fold) -> Term:
        word, outer = node.name.word, len(self._variables)
        if word not in words.FOLDS:
            raise RuleError.at(
                node.name.span, f"`{word}` takes no loop", choices(word, words.FOLDS)
            )
        wanted, result = words.FOLDS[word]
        try:
            clauses = tuple(map(self._clause, node.loops))
            body = self.expect(node.body, wanted) if wanted else self.infer(node.body)
        finally:
            del self._variables[outer:]
        if not wanted and (body.op != "variable" or body.value < outer):
            name = node.loops[-1].names[0].word
            hint = f"put the condition after `if`: `count({name} for {name} in … if …)`"
            raise RuleError.at(node.body.span, "`count` counts its loop variable", hint)
        work, rounds = body.work, 1
        for clause in reversed(clauses):
            tests = sum(condition.work for condition in clause.conditions)
            work = clause.over.work + max(1, clause.over.size) * (work + tests)
            rounds *= clause.over.size
        parts = [body, *(part for c in clauses for part in (c.over, *c.conditions))]
        size = body.size + rounds.bit_length()
        work -= sum(part.work for part in parts)
        term = self._make(
            "fold", result, node.span, parts, Folding(word, clauses), work=work, size=size
        )
        return replace(term, args=(body,), free=frozenset(v for v in term.free if v < outer))
