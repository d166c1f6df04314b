"""`TypeChecker`, through which the other modules here check the parts of an expression."""

from collections.abc import Callable, Iterable
from functools import partial

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language import hints, players
from fleetrules.language.costs import Costs
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.scope import AlreadyReported, Context, Scope
from fleetrules.language.symbols import Sort, Symbol
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.model.words import RESERVED
from fleetrules.spans import Span

Infer = Callable[["TypeChecker", s.Expr, Type | None], Term]
# About log10(2).
_DIGITS_A_BIT = 0.3


def all_found(terms: list[Term | None]) -> list[Term]:
    """The terms. If any is None, its mistake has been reported, and the check is abandoned."""
    if None in terms:
        raise AlreadyReported
    return [term for term in terms if term]


class TypeChecker:
    """The state of the check of one whole expression, and the steps that all its parts share.

    `infer` is the function that picks the module for a node. It is passed in because those modules
    import this one.
    """

    def __init__(self, scope: Scope, context: Context, infer: Infer) -> None:
        self.scope = scope
        self.context = context
        self._infer = infer
        self.costs = Costs(scope.topology, scope.kinds)
        # The variables of the loops around the part being checked, outermost first.
        self.variables: dict[Symbol, t.Variable] = {}
        # Each thing that the expression reads, with the first word that reads it.
        self.needs: dict[Reads, Span] = {}
        self.has_lets = False

    @property
    def has_read_own(self) -> bool:
        """Whether a ship in the expression so far may be the player's own.

        Until `own` or a moving `ship` is read, every ship is one under fire.
        """
        may_move = Reads.SHIP in self.needs and Reads.SLIDE in self.context.may_read
        return Reads.OWN in self.needs or (may_move and bool(self.scope.names.of_sort(Sort.MOVE)))

    def meaning(self, name: s.Name) -> Symbol | None:
        return self.scope.names.references.get(name.span)

    def is_unknown(self, node: s.Expr) -> bool:
        return isinstance(node, s.Name) and not self.meaning(node)

    @property
    def surroundings(self) -> hints.Surroundings:
        variables = {symbol.name: term.type for symbol, term in self.variables.items()}
        return hints.Surroundings(self.scope, self.context, variables)

    # Types.

    def infer(self, node: s.Expr, wanted: Type | None = None) -> Term:
        """The term for a node, of whatever type it has.

        `wanted` is not enforced. It tells whether quoted text is a place, and improves the message
        on an unknown name.
        """
        return self._infer(self, node, wanted)

    def expect(self, node: s.Expr, wanted: Type) -> Term:
        return self.convert(self._infer(self, node, wanted), wanted)

    def each(self, nodes: Iterable[s.Expr], wanted: Iterable[Type]) -> list[Term]:
        """Check all of the nodes, so that one run reports the mistakes in each."""
        steps = (partial(self.expect, *pair) for pair in zip(nodes, wanted, strict=False))
        return all_found(list(map(self.scope.attempt, steps)))

    def convert(self, term: Term, wanted: Type) -> Term:
        """The term as the wanted type. Ships serve as a place, and a sole ship's kind as a ship."""
        if term.type is wanted:
            return term
        if wanted is Type.SHIP and (ship := self.one_ship(term)):
            return ship
        if wanted is not Type.PLACE or term.type not in (Type.SHIP, Type.SHIPS):
            raise hints.mismatch(term, wanted, self.scope, self.context)
        if isinstance(term, t.Fleet) and len(term.kinds) == len(self.scope.kinds):
            return t.SceneValue(term.span, "occupied")
        return self.finish(t.CellsOf(term.span, term))

    def one_ship(self, term: Term) -> Term | None:
        """The ship that a kind with `count 1` stands for, or that a choice of such kinds does."""
        if isinstance(term, t.If):
            then, otherwise = self.one_ship(term.then), self.one_ship(term.otherwise)
            return then and otherwise and self.finish(t.If(term.span, term.test, then, otherwise))
        # A let that chooses between such a kind and a ship has taken both for their cells.
        if isinstance(term, t.CellsOf):
            return term.ships if term.ships.type is Type.SHIP else self.one_ship(term.ships)
        if isinstance(term, t.SceneValue) and term.name == "occupied":
            term = t.Fleet(term.span, frozenset(range(len(self.scope.kinds))))
        if not isinstance(term, t.Fleet | t.OwnFleet):
            return None
        if not term.kinds and self.scope.doubts.may_change("fleet"):
            raise AlreadyReported
        if len(term.kinds) == 1:
            (number,) = term.kinds
            if self.scope.kinds[number].fewest == self.scope.kinds[number].most == 1:
                return (t.Sole if isinstance(term, t.Fleet) else t.OwnSole)(term.span, number)
        return None

    def own_kinds(self, term: Term) -> frozenset[int] | None:
        """The kinds that `own` or `own.KIND` stands for, or None for any other term."""
        if isinstance(term, t.SceneValue) and term.name == "own":
            return frozenset(range(len(self.scope.kinds)))
        return term.kinds if isinstance(term, t.OwnFleet) else None

    # Limits and constants.

    def finish(self, term: Term) -> Term:
        """Check a new term against the limits, and evaluate it if its children are constants."""
        work, size = self.costs.of(term)
        if work > limits.WORK:
            message = f"this may take more than the limit of {limits.WORK:,} steps on one layout"
            raise RuleError.at(term.span, message, "use fewer nested loops")
        if term.type is Type.NUMBER and size * _DIGITS_A_BIT > limits.RESULT_DIGITS:
            message = f"this may pass the limit of {limits.RESULT_DIGITS} digits"
            raise RuleError.at(term.span, message)
        if not isinstance(term, t.Fold) and all(isinstance(c, Const) for c in term.children()):
            return self._evaluated(term)
        return term

    def folded(self, term: Term) -> Term:
        """The term as a constant, if it depends on nothing and the limit on work allows."""
        if isinstance(term, Const) or term.reads or term.free:
            return term
        return term if self.scope.work > limits.TOTAL_WORK else self._evaluated(term)

    def with_player(self, term: Term) -> Term:
        """The term with `player` filled in, if the context is that of one player."""
        player = self.context.player
        return term if player is None else players.filled(term, player, self.scope.topology)

    def _evaluated(self, term: Term) -> Const:
        return Const(term.span, term.type, closure(term, self.scope.topology)(Scene()))

    # What may stand here.

    def allow(self, reads: Reads, word: Span, use: Span | None = None) -> None:
        """Record that a word reads something, or refuse it if the context does not allow that.

        `use` is the name of the let that brings the word here, if one does.
        """
        if reads not in self.context.may_read:
            raise hints.out_of_place(word, self.context, use)
        self.needs.setdefault(reads, word)

    def need_board(self, word: Span) -> None:
        if not self.context.has_board:
            raise hints.out_of_place(word, self.context, self.context.use)

    def need_function(self, name: s.Name, wanted: Type | None = None) -> None:
        if name.word in self.scope.doubts.names and name.word not in RESERVED:
            raise AlreadyReported
        if not self.meaning(name):
            raise hints.unknown_function(name, wanted, self.surroundings)

    def need_squares(self, name: s.Name) -> None:
        if self.scope.topology.lattice.is_hex:
            raise hints.not_on_hexagons(name, self.scope)
