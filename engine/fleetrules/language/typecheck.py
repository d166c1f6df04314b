"""Expressions to terms: resolves names, checks types, folds constants and bounds the work."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from fleetrules import limits
from fleetrules.errors import InputError, RuleError
from fleetrules.language import hints
from fleetrules.language.costs import Costs
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.scope import Context, Reported, Scope
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Clause, Const, Reads, Term, Type
from fleetrules.spans import Span
from fleetrules.wording import choices, plural, shorten

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES, DIRECTION = Type
_ITEMS = {SHIPS: (SHIP,), PAIRS: (SHIP, SHIP), PLACES: (PLACE,)}
# `for ship in ships` and `for row in rows` are too natural to refuse.
_FREE_FOR_LOOPS = ("ship", "row", "column")


def check(
    node: s.Expr, wanted: Type, scope: Scope, context: Context, only_guide: bool = False
) -> Term:
    checker = _Checker(scope, context)
    term = checker.infer(node, wanted) if only_guide else checker.expect(node, wanted)
    work = checker.costs.of(term).work
    scope.work += work
    if scope.work - work <= limits.TOTAL_WORK < scope.work:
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
        self.costs = Costs(scope.topology, scope.kinds)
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
        if isinstance(term, t.Fleet) and term.kinds == self._every_kind:
            return t.SceneValue(term.span, "occupied")
        return self._made(t.CellsOf(term.span, term))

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

    def _made(self, term: Term) -> Term:
        """Every term with children passes here, to be held to the limits and folded if constant."""
        work, size = self.costs.of(term)
        if work > limits.WORK:
            message = f"this may take more than the limit of {limits.WORK:,} steps on one layout"
            raise RuleError.at(term.span, message, "use fewer nested loops")
        if term.type is NUMBER and size * 0.3 > limits.RESULT_DIGITS:
            message = f"this may pass the limit of {limits.RESULT_DIGITS} digits"
            raise RuleError.at(term.span, message)
        if not isinstance(term, t.Fold) and all(isinstance(c, Const) for c in term.children()):
            return self._evaluated(term)
        return term

    def _evaluated(self, term: Term) -> Const:
        return Const(term.span, term.type, closure(term, self._scope.topology)(Scene()))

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
                return Const(node.span, NUMBER, number)
            case s.Text(value=text) if wanted is TEXT:
                return Const(node.span, TEXT, text)
            case s.Text():
                return self._place(node, wanted)
            case s.Name():
                return self._name(node, wanted)
            case s.Group(inner=inner):
                return self.infer(inner, wanted)
            case s.Unary(operator="not", operand=operand):
                return self._made(t.Not(node.span, self.expect(operand, TRUTH)))
            case s.Unary(operand=operand):
                return self._made(t.minus(node.span, self.expect(operand, NUMBER)))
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
            return Const(node.span, PLACE, self._scope.topology.full)
        try:
            place = labels.get(node.span.source, labels[None]).place(node.value)
        except InputError as error:
            hint = hints.no_place(node.value, self._scope)
            raise RuleError.at(node.span, str(error), hint) from None
        self._scope.places[node.span] = place
        return Const(node.span, PLACE, place)

    def _name(self, node: s.Name, wanted: Type | None) -> Term:
        word, span, scope = node.word, node.span, self._scope
        for slot, (name, type_) in reversed(list(enumerate(self._variables))):
            if name == word:
                return t.Variable(span, type_, slot)
        scope.used.add(word)
        self._has_read_own |= word == "own"
        if word in scope.doubts.names:
            raise Reported
        if word in ("true", "false"):
            return Const(span, TRUTH, word == "true")
        if word in scope.params:
            return Const(span, NUMBER, scope.params[word])
        sort = scope.declared.get(word)
        if self._is_unknown(node):
            if scope.doubts.may_give(word):
                raise Reported
            raise hints.unknown_name(node, wanted, dict(self._variables), scope, self._context)
        if sort in ("rule", "claim", "weapon"):
            raise RuleError.at(span, f"`{word}` is a {sort}, which has no value")
        if sort != "param":
            self._need_board(span)
        if word in scope.regions:
            return Const(span, PLACE, scope.regions[word])
        if sort is None and (known := words.CONSTANTS.get(word)):
            return Const(span, known.type, known.on(scope.topology))
        if word in words.SHOT_VALUES:
            value = t.SceneValue(span, word)
            self._allow(value.reads, node)
            return value
        if word == "ships" or sort == "ship kind":
            self._allow(Reads.FLEET, node)
            kinds = [i for i, kind in enumerate(scope.kinds) if word in ("ships", kind.name)]
            return t.Fleet(span, frozenset(kinds))
        raise Reported  # Its own definition has the mistake.

    def _is_unknown(self, node: s.Expr) -> bool:
        known = (self._scope.declared, words.VALUES, words.SHOT_VALUES, dict(self._variables))
        return isinstance(node, s.Name) and all(node.word not in names for names in known)

    def _chain(self, node: s.Chain) -> Term:
        operators, span, count = node.operators, node.span, len(node.operands)
        if operators[0] in ("and", "or"):
            operands = tuple(self._each(node.operands, [TRUTH] * count))
            return self._made(t.Logic(span, "and" if operators[0] == "and" else "or", operands))
        if operators[0] in (*words.COMPARISONS, "in", "not in"):
            parts = self._comparisons(node)
            return parts[0] if count == 2 else self._made(t.Logic(span, "and", tuple(parts)))
        terms = self._operands(node)
        if terms[0].type is NUMBER and operators[0] not in "|&":
            return self._arithmetic(node, terms)
        if any(operator not in words.SET_OPERATORS for operator in operators):
            if terms[0].type is PLACE and "+" in operators:
                raise RuleError.at(span, "`+` adds numbers", "join places with `|`")
            raise hints.mismatch(terms[0], NUMBER)
        fleets = [term.kinds for term in terms if isinstance(term, t.Fleet)]
        if len(fleets) == count:
            kinds = fleets[0]
            for operator, others in zip(operators, fleets[1:], strict=True):
                kinds = words.SET_OPERATORS[operator](kinds, others)
            return t.Fleet(span, kinds)
        places = tuple(self._convert(term, PLACE) for term in terms)
        return self._made(t.SetOperation(span, operators, places))

    def _arithmetic(self, node: s.Chain, terms: list[Term]) -> Term:
        terms = [self._convert(term, NUMBER) for term in terms]
        for i, operator in enumerate(node.operators, 1):
            if operator in ("//", "%"):
                terms[i] = divisor = self._folded(terms[i])
                if not isinstance(divisor, Const) or divisor.value == 0:
                    raise RuleError.at(divisor.span, "a divisor must be a constant other than 0")
        return self._made(t.Arithmetic(node.span, node.operators, tuple(terms)))

    def _folded(self, term: Term) -> Term:
        """The term as a constant, if it is one in disguise."""
        self._scope.work += self.costs.of(term).work
        if term.reads or term.free or self._scope.work > limits.TOTAL_WORK:
            return term
        return self._evaluated(term)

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
                    member if operator == "in" else self._made(t.Not(span, member, is_infix=True))
                )
        return parts

    def _compare(self, operator: str, left: Term, right: Term, span: Span) -> Term:
        type_ = NUMBER
        if operator in ("==", "!="):
            type_ = left.type if left.type in (NUMBER, TRUTH, TEXT, DIRECTION) else PLACE
            if left.type is SHIP and right.type is SHIPS:
                raise RuleError.at(span, "one ship is never equal to ships", "ask with `in`")
            type_ = SHIP if left.type is right.type is SHIP else type_
            type_ = NUMBER if right.type is NUMBER else type_
        named = {
            side: self._kinds_named(side)
            for side in (left, right)
            if isinstance(side, Const) and side.type is TEXT
        }
        left, right = self._convert(left, type_), self._convert(right, type_)
        for text, name in ((right, left), (left, right)):
            if text in named:
                titles = [kind.title for kind in self._scope.kinds]
                same = t.is_named(span, name, named[text], titles)
                return same if operator == "==" else self._made(t.Not(span, same, is_infix=True))
        return self._made(t.Compare(span, operator, left, right))

    def _kinds_named(self, text: Const) -> frozenset[int]:
        """The kind with this identifier, or else those with this title."""
        scope, name = self._scope, text.value
        kinds = [i for i, kind in enumerate(scope.kinds) if kind.name == name]
        kinds = kinds or [i for i, kind in enumerate(scope.kinds) if kind.title == name]
        if kinds:
            return frozenset(kinds)
        if name in scope.kind_names or scope.doubts.may_give(name):
            raise Reported
        hint = choices(name, scope.kind_names)
        raise RuleError.at(text.span, f"no ship kind named `{shorten(name)}`", hint)

    def _member(self, left: Term, right: Term, written: s.Expr, span: Span) -> Term:
        if left.type is not SHIP or right.type is not SHIPS:
            places = self._convert(left, PLACE), self._convert(right, PLACE)
            return self._made(t.Call(span, words.INSIDE, places))
        # Kinds' names ask for the kind alone, so they serve for the shooter's ships too. Whatever
        # is made from `ships` holds only ships under fire.
        if isinstance(right, t.Fleet) and not (
            self._has_read_own and "ships" in s.free_names(written)
        ):
            return self._made(t.OfKind(span, left, right.kinds))
        return self._made(t.Member(span, left, right))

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
        return self._made(t.If(node.span, test, *branches))

    def _attribute(self, node: s.Attribute) -> Term:
        ship, word, kinds = self.expect(node.owner, SHIP), node.name.word, self._scope.kinds
        if word in words.SHOT_ATTRIBUTES:
            self._allow(Reads.DAMAGE, node.name)
        if word == "name":
            return self._made(t.Table(node.span, ship, tuple(kind.title for kind in kinds)))
        if word in t.SHIP_ATTRIBUTES:
            return self._made(t.Attribute(node.span, ship, word))
        if word not in (known := hints.attributes(self._scope, self._context)):
            if self._scope.doubts.may_change("fleet"):
                raise Reported
            hint = choices(word, known)
            raise RuleError.at(node.name.span, f"a ship has no `.{word}`", hint)
        table = tuple(kind.numbers.get(word, 0) for kind in kinds)
        return self._made(t.Table(node.span, ship, table))

    def _collection(self, node: s.Expr) -> Term:
        term = self.infer(node, PLACES)
        if term.type not in _ITEMS:
            message = f"expected ships, pairs, `rows` or `columns`, but this is {term.type.value}"
            hint = "`cells(…)` counts the cells of a place" if term.type is PLACE else ""
            raise RuleError.at(node.span, message, hint)
        return term

    def _call(self, node: s.Call, wanted: Type | None) -> Term:
        word, span = node.name.word, node.span
        function = words.FUNCTIONS[word][0] if word in words.FUNCTIONS else None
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
            return self._made(t.Count(span, self._collection(node.arguments[0])))
        if function is None:
            return self._made(t.Pairs(span, self.expect(node.arguments[0], SHIPS)))
        args = self._each(node.arguments, function.parameters)
        term = self._made(t.Call(span, function, tuple(args)))
        if function in (words.ROW, words.COLUMN) and isinstance(number := args[0], Const):
            count = len(getattr(self._scope.topology, f"{word}s"))
            if self._scope.labels and not 1 <= number.value <= count:
                hint = f"{word}s run from 1 to {count}"
                raise RuleError.at(span, f"{word} {number.value} is not on the board", hint)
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
        wanted, _ = words.FOLDS[word]
        try:
            clauses = tuple(map(self._clause, node.loops))
            body = self.expect(node.body, wanted) if wanted else self.infer(node.body)
        finally:
            del self._variables[outer:]
        if not wanted and (not isinstance(body, t.Variable) or body.slot < outer):
            name = node.loops[-1].names[0].word
            hint = f"put the condition after `if`: `count({name} for {name} in … if …)`"
            raise RuleError.at(node.body.span, "`count` counts its loop variable", hint)
        return self._made(t.fold(node.span, word, body, clauses))
