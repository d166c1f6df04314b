"""Expressions to terms: resolves names, checks types, folds constants and bounds the work."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from fleetrules import limits
from fleetrules.errors import InputError, RuleError
from fleetrules.language import hints
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.scope import Context, Reported, Scope
from fleetrules.model import syntax as s
from fleetrules.model import words
from fleetrules.model.terms import Clause, Folding, Reads, Term, Type
from fleetrules.spans import Span
from fleetrules.wording import choices, plural, shorten

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES = Type
_ITEMS = {SHIPS: (SHIP,), PAIRS: (SHIP, SHIP), PLACES: (PLACE,)}
_CELL_BITS = (limits.SIDE**2).bit_length()
# `for ship in ships` and `for row in rows` are too natural to refuse.
_FREE_FOR_LOOPS = ("ship", "row", "column")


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
    value: int = closure(term, scope.topology)(Scene())
    return value


def _const(value: Any, type_: Type, span: Span) -> Term:
    size = value.bit_length() if type_ is NUMBER else len(value) if type_ is PLACES else 0
    return Term("const", type_, span, value, size=size)


def _all_found(terms: list[Term | None]) -> list[Term]:
    if None in terms:
        raise Reported
    return [term for term in terms if term]


def _ungrouped(node: s.Expr) -> s.Expr:
    return _ungrouped(node.inner) if isinstance(node, s.Group) else node


class _Checker:
    def __init__(self, scope: Scope, context: Context) -> None:
        self._scope = scope
        self._context = context
        self._variables: list[tuple[str, Type]] = []
        self._every_kind = frozenset(range(len(scope.kinds)))
        # Until `own` is read, every ship in sight is one of those under fire.
        self._has_read_own = False

    def expect(self, node: s.Expr, wanted: Type) -> Term:
        return self._convert(self.infer(node, wanted), wanted)

    def _convert(self, term: Term, wanted: Type) -> Term:
        if term.type is wanted:
            return term
        if wanted is not PLACE or term.type not in (SHIP, SHIPS):
            raise hints.mismatch(term, wanted)
        if term.op == "fleet" and term.value == self._every_kind:
            return Term("occupied", PLACE, term.span, reads=Reads.OCCUPIED)
        return self._make("place", PLACE, term.span, [term], work=term.size)

    def _each(self, nodes: Iterable[s.Expr], wanted: Iterable[Type]) -> list[Term]:
        """Check all of the nodes, so that one run reports the mistakes in each."""
        steps = (partial(self.expect, *pair) for pair in zip(nodes, wanted, strict=True))
        return _all_found(list(map(self._scope.attempt, steps)))

    def _operands(self, chain: s.Chain) -> list[Term]:
        """Unknown names go last, since the other operands tell what they should have been."""
        attempt, nodes = self._scope.attempt, list(map(_ungrouped, chain.operands))
        is_named = any(isinstance(n, s.Attribute) and n.name.word == "name" for n in nodes)
        terms: list[Term | None] = []
        for node in nodes:
            guide = TEXT if is_named and isinstance(node, s.Text) else None
            known = not self._is_unknown(node)
            terms.append(attempt(partial(self.infer, node, guide)) if known else None)
        for at, node in enumerate(nodes):
            if self._is_unknown(node):
                attempt(partial(self.infer, node, hints.operand_type(chain, at, terms)))
        return _all_found(terms)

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
            return _const(closure(term, self._scope.topology)(Scene()), type_, span)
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
                return self._call(node, wanted)
            case s.Fold():
                return self._fold(node)
        raise RuleError.at(node.span, "a list has no meaning here", "places are joined with `|`")

    def _place(self, node: s.Text, wanted: Type | None) -> Term:
        if wanted in (NUMBER, TRUTH):
            raise hints.misplaced_text(node, wanted)
        self._need_board(node.span)
        labels = self._scope.labels
        if not labels:
            return _const(self._scope.topology.full, PLACE, node.span)
        try:
            place = labels.get(node.span.source, labels[None]).place(node.value)
        except InputError as error:
            hint = hints.no_place(node.value, self._scope)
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
        self._has_read_own |= word == "own"
        if word in scope.doubts.names:
            raise Reported
        if word in ("true", "false"):
            return _const(word == "true", TRUTH, span)
        if word in scope.params:
            return _const(scope.params[word], NUMBER, span)
        sort = scope.declared.get(word)
        if self._is_unknown(node):
            if scope.doubts.may_give(word):
                raise Reported
            raise hints.unknown_name(node, wanted, dict(self._variables), scope, self._context)
        if sort in ("rule", "claim", "weapon"):
            raise RuleError.at(span, f"`{word}` is a {sort}, which has no value")
        if sort != "param":
            self._need_board(span)
        topology = scope.topology
        places = {"edge": topology.edge, "corners": topology.corners}
        if (place := scope.regions.get(word, places.get(word))) is not None:
            return _const(place, PLACE, span)
        if word in ("rows", "columns"):
            return _const(getattr(topology, word), PLACES, span)
        if word in words.SHOT_VALUES:
            reads = self._allow(Reads[word.upper()], node)
            type_ = {"own": SHIPS, "cell": PLACE, "ship": SHIP}[word]
            return Term(word, type_, span, reads=reads, size=sum(k.most for k in scope.kinds))
        if word == "ships" or sort == "ship kind":
            self._allow(Reads.FLEET, node)
            kinds = [i for i, kind in enumerate(scope.kinds) if word in ("ships", kind.name)]
            return self._fleet(frozenset(kinds), span)
        raise Reported  # Its own definition has the mistake.

    def _is_unknown(self, node: s.Expr) -> bool:
        known = (self._scope.declared, words.VALUES, words.SHOT_VALUES, dict(self._variables))
        return isinstance(node, s.Name) and all(node.word not in names for names in known)

    def _chain(self, node: s.Chain) -> Term:
        operators, span, count = node.operators, node.span, len(node.operands)
        if operators[0] in ("and", "or"):
            return self._make(operators[0], TRUTH, span, self._each(node.operands, [TRUTH] * count))
        if operators[0] in (*words.COMPARISONS, "in", "not in"):
            parts = self._comparisons(node)
            return parts[0] if count == 2 else self._make("and", TRUTH, span, parts)
        terms = self._operands(node)
        if terms[0].type is NUMBER and operators[0] not in "|&":
            return self._arithmetic(node, terms)
        if any(operator not in words.SET_OPERATORS for operator in operators):
            if terms[0].type is PLACE and "+" in operators:
                raise RuleError.at(span, "`+` adds numbers", "join places with `|`")
            raise hints.mismatch(terms[0], NUMBER)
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
        return _const(closure(term, self._scope.topology)(Scene()), term.type, term.span)

    def _comparisons(self, node: s.Chain) -> list[Term]:
        terms, parts = self._operands(node), []
        for at, (left, right) in enumerate(pairwise(node.operands)):
            span = Span(node.span.source, left.span.start, right.span.end)
            operator, sides = node.operators[at], terms[at : at + 2]
            if operator in words.COMPARISONS:
                parts.append(self._compare(operator, sides[0], sides[1], span))
            else:
                member = self._member(sides[0], sides[1], right, span)
                parts.append(
                    member if operator == "in" else self._make("not", TRUTH, span, [member])
                )
        return parts

    def _compare(self, operator: str, left: Term, right: Term, span: Span) -> Term:
        type_ = NUMBER
        if operator in ("==", "!="):
            type_ = left.type if left.type in (NUMBER, TRUTH, TEXT) else PLACE
            if left.type is SHIP and right.type is SHIPS:
                raise RuleError.at(span, "one ship is never equal to ships", "ask with `in`")
            type_ = SHIP if left.type is right.type is SHIP else type_
            type_ = NUMBER if right.type is NUMBER else type_
        for side in (left, right):
            is_name = side.type is TEXT and side.op == "const"
            if is_name and side.value not in (names := self._scope.kind_names):
                if self._scope.doubts.may_give(side.value):
                    raise Reported
                hint = choices(side.value, names)
                raise RuleError.at(side.span, f"no ship kind named `{shorten(side.value)}`", hint)
        sides = [self._convert(left, type_), self._convert(right, type_)]
        return self._make("compare", TRUTH, span, sides, operator)

    def _member(self, left: Term, right: Term, written: s.Expr, span: Span) -> Term:
        if left.type is not SHIP or right.type is not SHIPS:
            places = [self._convert(left, PLACE), self._convert(right, PLACE)]
            return self._make("call", TRUTH, span, places, words.FUNCTIONS["inside"])
        # Kinds' names ask for the kind alone, so they serve for the shooter's ships too. Whatever
        # is made from `ships` holds only ships under fire.
        if right.op == "fleet" and not (self._has_read_own and "ships" in s.free_names(written)):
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
        if word not in (known := hints.attributes(self._scope, self._context)):
            if self._scope.doubts.may_change("fleet"):
                raise Reported
            hint = choices(word, known)
            raise RuleError.at(node.name.span, f"a ship has no `.{word}`", hint)
        table = tuple(kind.numbers.get(word, 0) for kind in kinds)
        return make("table", NUMBER, value=table, size=max(n.bit_length() for n in table))

    def _collection(self, node: s.Expr) -> Term:
        term = self.infer(node, PLACES)
        if term.type not in _ITEMS:
            message = f"expected ships, pairs, `rows` or `columns`, but this is {term.type.value}"
            hint = "`cells(…)` counts the cells of a place" if term.type is PLACE else ""
            raise RuleError.at(node.span, message, hint)
        return term

    def _call(self, node: s.Call, wanted: Type | None) -> Term:
        word, span = node.name.word, node.span
        function = words.FUNCTIONS.get(word)
        if function is None and word not in ("pairs", "count"):
            if word in words.FOLDS:
                raise RuleError.at(
                    span, f"`{word}` needs a loop", f"write `{word}(… for s in ships)`"
                )
            hint = hints.functions(word, wanted)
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
        work = function.work * (1 + len(self._scope.topology.cells) // 4000)
        term = self._make("call", function.result, span, args, function, work=work, size=_CELL_BITS)
        if word in ("row", "column") and term.op == "const" and not term.value:
            if not self._scope.labels:
                return term
            count = len(getattr(self._scope.topology, f"{word}s"))
            hint = f"{word}s run from 1 to {count}"
            raise RuleError.at(span, f"{word} {args[0].value} is not on the board", hint)
        return term

    def _clause(self, loop: s.Loop) -> Clause:
        over = self._collection(loop.over)
        types = _ITEMS[over.type]
        if len(loop.names) != len(types):
            hint = (
                "write `for a, b in pairs(…)`" if len(types) == 2 else "two names go with `pairs`"
            )
            raise RuleError.at(loop.span, f"this loop takes {plural(len(types), 'name')}", hint)
        first = len(self._variables)
        for name, type_ in zip(loop.names, types, strict=True):
            taken = name.word in words.RESERVED and name.word not in _FREE_FOR_LOOPS
            if taken or name.word in dict(self._variables[first:]):
                raise RuleError.at(name.span, f"the name `{name.word}` is taken", "choose another")
            self._variables.append((name.word, type_))
        conditions = self._each(loop.conditions, [TRUTH] * len(loop.conditions))
        return Clause(tuple(range(first, len(self._variables))), over, tuple(conditions))

    def _fold(self, node: s.Fold) -> Term:
        word, outer = node.name.word, len(self._variables)
        if word not in words.FOLDS:
            is_function = word in words.FUNCTIONS or word == "pairs"
            message = f"`{word}` takes no loop" if is_function else f"no function named `{word}`"
            raise RuleError.at(node.name.span, message, choices(word, words.FOLDS))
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
