"""Type-checks names such as `edge` or `cruiser`, and attributes such as `s.size`."""

from dataclasses import replace

from fleetrules.errors import RuleError
from fleetrules.language import hints, vocabulary
from fleetrules.language.scope import RULE, AlreadyReported, Scope
from fleetrules.language.symbols import THEIRS, TOOLS, Sort
from fleetrules.language.typecheck import lets
from fleetrules.language.typecheck.checker import TypeChecker
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.wording import choices, with_article


def named(checker: TypeChecker, node: s.Name, wanted: Type | None) -> Term:
    word, span, scope = node.word, node.span, checker.scope
    symbol = checker.meaning(node)
    if symbol in checker.variables:
        return replace(checker.variables[symbol], span=span)
    may_be_declared = symbol is None or (symbol.sort is Sort.VALUE and word not in words.RESERVED)
    if word in scope.doubts.names or (may_be_declared and scope.doubts.may_give(word)):
        raise AlreadyReported
    if symbol is None or symbol == THEIRS:
        raise hints.unknown_name(node, wanted, checker.surroundings)
    if symbol.sort in TOOLS:
        if Reads.USE not in checker.context.may_read:
            what = with_article(symbol.sort)
            message = f"`{word}` is {what}, which has a value only in the lines of a shot"
            raise RuleError.at(span, message, hints.hiding(symbol))
        checker.allow(Reads.USE, span)
        return t.Using(span, word)
    if not symbol.sort.has_value:
        message = f"`{word}` is a {symbol.sort}, which has no value"
        raise RuleError.at(span, message, hints.hiding(symbol))
    if symbol.sort is Sort.VALUE:
        return _built_in(checker, node, wanted)
    if symbol.sort is Sort.PARAM and word in scope.params:
        return Const(span, hints.param_type(word, scope), scope.params[word])
    if symbol.sort is Sort.LET and word in scope.lets:
        return lets.used(checker, node, scope.lets[word], wanted)
    if symbol.sort is Sort.REGION:
        return _region(checker, node)
    if symbol.sort is Sort.KIND:
        checker.need_board(span)
        checker.allow(Reads.FLEET, span)
        return t.Fleet(span, _kind_named(checker, word))
    if symbol.sort is Sort.VAR:
        checker.allow(Reads.MEMORY, span)
        if word in scope.variables:
            return t.Remembered(span, scope.variables[word].sort, word)
    raise AlreadyReported  # Its own definition has the mistake.


def _kind_named(checker: TypeChecker, word: str) -> frozenset[int]:
    return frozenset(n for n, kind in enumerate(checker.scope.kinds) if kind.name == word)


def _kinds(checker: TypeChecker, are_decoys: bool) -> frozenset[int]:
    kinds = enumerate(checker.scope.kinds)
    return frozenset(number for number, kind in kinds if kind.is_decoy == are_decoys)


def _region(checker: TypeChecker, node: s.Name) -> Term:
    checker.need_board(node.span)
    if node.word not in checker.scope.regions:
        raise AlreadyReported
    return Const(node.span, Type.PLACE, checker.scope.regions[node.word])


def _built_in(checker: TypeChecker, node: s.Name, wanted: Type | None) -> Term:
    word, span, scope = node.word, node.span, checker.scope
    type_, reads = vocabulary.VALUES[word]
    if word in ("true", "false"):
        return Const(span, type_, word == "true")
    if word == "land":
        return _region(checker, node)
    if reads is not Reads.PLAYER:
        checker.need_board(span)
    if constant := words.CONSTANTS.get(word):
        if constant.needs_squares:
            checker.need_squares(node)
        return Const(span, type_, constant.on(scope.topology))
    if reads not in checker.context.may_read:
        # To move these to a line of `shots` would not help, so another name must be meant.
        cannot_serve = wanted in (Type.SHIPS, Type.PLACES) and type_ is not Type.SHIPS
        if cannot_serve or (word == "ship" and checker.context is RULE):
            raise hints.unknown_name(node, wanted, checker.surroundings)
    checker.allow(reads, span)
    if word in ("ships", "decoys"):
        return t.Fleet(span, _kinds(checker, are_decoys=word == "decoys"))
    if word == "own" and _kinds(checker, are_decoys=True):
        return t.OwnFleet(span, _kinds(checker, are_decoys=False))
    return checker.with_player(t.SceneValue(span, word))


def attribute(checker: TypeChecker, node: s.Attribute) -> Term:
    word, span, scope = node.name.word, node.span, checker.scope
    symbol, kinds = checker.meaning(node.name), scope.kinds
    if scope.names.references.get(node.owner.span) == THEIRS:
        return _theirs(checker, node)
    if (
        isinstance(node.owner, s.Name)
        and node.owner.word == "own"
        and (not symbol or symbol.sort not in (Sort.ATTRIBUTE, Sort.NUMBER))
    ):
        return _own_kind(checker, node)
    if symbol and symbol.sort is Sort.ATTRIBUTE and word in words.BOUNDS:
        owner = checker.infer(node.owner, Type.PLACE)
        place = checker.convert(checker.one_ship(owner) or owner, Type.PLACE)
        return checker.finish(t.Call(span, words.BOUNDS[word], (place,)))
    owner = checker.infer(node.owner, Type.SHIP)
    if owner.type is Type.PLACE and not checker.one_ship(owner):
        raise hints.not_of_a_place(node, symbol, isinstance(owner, t.Variable))
    ship = checker.convert(owner, Type.SHIP)
    if (symbol is None or not kinds) and scope.doubts.may_change("fleet"):
        raise AlreadyReported
    if symbol is None:
        raise hints.unknown_attribute(node.name, checker.surroundings)
    if symbol.sort is Sort.NUMBER:
        return checker.finish(t.KindValue(span, ship, tuple(k.numbers.get(word, 0) for k in kinds)))
    if word in words.SHOT_ATTRIBUTES:
        checker.allow(Reads.DAMAGE, node.name.span)
    if word == "name":
        return checker.finish(t.KindValue(span, ship, tuple(kind.title for kind in kinds)))
    return checker.finish(t.Attribute(span, ship, word))


def _theirs(checker: TypeChecker, node: s.Attribute) -> Term:
    """Check `theirs.NAME`, a variable of the player under fire."""
    word, scope = node.name.word, checker.scope
    if scope.doubts.may_give(words.THEIRS):
        raise AlreadyReported
    checker.need_board(node.span)
    checker.allow(Reads.THEIRS, node.span)
    symbol = checker.meaning(node.name)
    if (symbol.sort is Sort.KIND) if symbol else word in ("ships", "decoys", "shot"):
        message = f"`{word}` is no variable, and only a `var` can follow `theirs.`"
        raise RuleError.at(node.name.span, message, f"`{word}` alone is of the player under fire")
    return t.Theirs(node.span, variable_type(node.name, scope, "follow `theirs.`"), word)


def variable_type(name: s.Name, scope: Scope, purpose: str) -> Type:
    """The type of the `var` with this name. `purpose` ends the message "only a `var` can …"."""
    word, symbol = name.word, scope.names.references.get(name.span)
    if word in scope.variables:
        return scope.variables[word].sort
    if scope.doubts.may_give(word) or (symbol and symbol.sort is Sort.VAR):
        raise AlreadyReported
    if symbol:
        what = with_article(symbol.sort) if symbol.span else "a word of the language"
        raise RuleError.at(name.span, f"`{word}` is {what}, and only a `var` can {purpose}")
    known = scope.names.of_sort(Sort.VAR)
    hint = choices(word, known) if known else f"add `var {word} = 0` to `shots`"
    raise RuleError.at(name.span, f"no variable named `{word}`", hint)


def _own_kind(checker: TypeChecker, node: s.Attribute) -> Term:
    word, scope, symbol = node.name.word, checker.scope, checker.meaning(node.name)
    checker.infer(node.owner)
    if symbol and symbol.sort is Sort.KIND:
        return t.OwnFleet(node.span, _kind_named(checker, word))
    if symbol and symbol.sort is Sort.VALUE:
        return t.OwnFleet(node.span, _kinds(checker, are_decoys=True))
    if scope.doubts.may_give(word) or scope.doubts.may_change("fleet"):
        raise AlreadyReported
    if word in scope.variables:
        message = f"`{word}` is a variable, and only a ship kind can follow `own.`"
        raise RuleError.at(node.name.span, message, f"`{word}` alone is the player's own")
    decoys = ["decoys"] if _kinds(checker, are_decoys=True) else []
    hint = choices(word, [*scope.names.of_sort(Sort.KIND), *decoys])
    raise RuleError.at(node.name.span, f"no ship kind named `{word}`", hint)
