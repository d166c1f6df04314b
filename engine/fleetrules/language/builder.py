"""Turns Lark's parse tree into the syntax tree of model/syntax.py.

It also enforces the limits on nesting and on the digits of a number.
"""

import re
from typing import Any

from lark import Token, Tree, UnexpectedInput

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language.pieces import FORMULA, Piece
from fleetrules.language.syntax_errors import explain
from fleetrules.model import syntax as s
from fleetrules.model.words import BLOCKS, TEST_SETTINGS
from fleetrules.spans import Source, Span
from fleetrules.wording import choices

# The next tables hold names of rules in grammar/fleetrules.lark.
_CHAINS = {"either", "both", "comparison", "union", "intersection", "sum", "product"}
_NESTING = _CHAINS | {"conditional", "not", "minus", "attribute", "call", "fold", "group", "list"}
_OPTIONS = {
    "line": "line",
    "drawing": "shape",
    "count": "count",
    "with": "with",
    "uses": "uses",
    "scan": "scan",
    "covers": "covers",
    "aim": "aim",
    "only_if": "if",
    "range": "range",
    "set": "set",
    "roll": "roll",
    "again": "shoot again",
    "skip": "skip turn",
    "test_board": "board",
    "expect_valid": "valid",
    "expect_breaks": "breaks",
    "test_shot": "shoot",
}
_DEFINITIONS: dict[str, type[s.Region | s.Let | s.Rule | s.Claim]] = {
    "region": s.Region,
    "let": s.Let,
    "rule": s.Rule,
    "claim": s.Claim,
}
# Matches a bracket, or too long a run of `-` and `not`. Text and comments match only to be skipped.
_OPENERS = re.compile(
    rf""""(?:[^"\\\n]|\\.)*+"?|#.*|[()\[\]]|(?P<run>(?:-\s*+|not\s++){{{limits.NESTING + 3}}})"""
)
_DEEPER = {"(": 1, "[": 1, ")": -1, "]": -1}
_ESCAPE = re.compile(r'\\(["\\])')
# In the text of a reply: a doubled brace, an expression in braces, or a brace without a partner.
_TEMPLATE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


def _too_deep(span: Span) -> RuleError:
    return RuleError.at(span, f"this is nested deeper than the limit of {limits.NESTING}")


def refuse_deep(source: Source) -> None:
    """Refuse text that nests too deeply, before it is parsed.

    The parser would take many seconds to reach the end of a megabyte of brackets.
    """
    depth = 0
    for found in _OPENERS.finditer(source.text):
        depth = max(0, depth + _DEEPER.get(found[0], 0))
        if depth > limits.NESTING + 1 or found["run"]:
            raise _too_deep(Span(source, found.start(), found.end()))


def parse_expression(source: Source) -> s.Expr:
    refuse_deep(source)
    expression: s.Expr = build(Piece(source, source.text, FORMULA))[0][0]
    return expression


def build(piece: Piece) -> tuple[list[Any], list[Span]]:
    """Parse a piece. Return its statements, entries or expression, and then its comments."""
    try:
        return build_parsed(piece, *piece.parse())
    except UnexpectedInput as error:
        raise RuleError(explain(piece, error)) from None


def build_parsed(
    piece: Piece, trees: list[Any], comments: list[Token]
) -> tuple[list[Any], list[Span]]:
    """The same as `build`, for a piece that has been parsed already."""
    builder = _Builder(piece)
    return list(map(builder.build, trees)), list(map(builder.span, comments))


class _Builder:
    """Builds the syntax nodes of one piece.

    The method `_NAME` builds the node for the grammar's rule NAME, from its span and its parts.
    Chains, blocks and plain options need no method.
    """

    def __init__(self, piece: Piece) -> None:
        self._piece = piece
        self._source = piece.source

    def span(self, item: Token | Tree[Token]) -> Span:
        where = item.meta if isinstance(item, Tree) else item
        shift = len(self._piece.opening)
        return self._piece.span((where.start_pos or 0) - shift, (where.end_pos or 0) - shift)

    def build(self, tree: Any, depth: int = 0, grouped: bool = True) -> Any:
        if not isinstance(tree, Tree):
            return tree
        rule, span = str(tree.data), self.span(tree)
        # Brackets and the operator inside them are one level; each further loop is another.
        if rule in _NESTING and (rule == "group" or not grouped):
            depth += 1
        if rule == "fold":
            _name, _body, _first_loop, *further_loops = tree.children
            depth += len(further_loops)
        if depth > limits.NESTING:
            raise _too_deep(span)
        grouped = rule == "group" or (rule not in _NESTING and not depth)
        parts = [self.build(child, depth, grouped) for child in tree.children]
        if rule.endswith("_op"):
            return " ".join(parts)
        if rule in _CHAINS:
            return s.Chain(span=span, operators=tuple(parts[1::2]), operands=tuple(parts[::2]))
        if rule in BLOCKS:
            return s.Block(span=span, word=rule, entries=tuple(parts))
        if rule in _OPTIONS:
            values = tuple(part for part in parts if part is not None)
            return s.Option(span=span, word=_OPTIONS[rule], values=values)
        return getattr(self, f"_{rule}")(span, *parts)

    def _name(self, span: Span, token: Token) -> s.Name:
        return s.Name(span=span, word=str(token))

    _key = _name

    def _number(self, span: Span, token: Token) -> s.Number:
        if len(token) > limits.DIGITS:
            raise RuleError.at(span, f"this number is past the limit of {limits.DIGITS} digits")
        return s.Number(span=span, value=int(token))

    def _text(self, span: Span, token: Token) -> s.Text:
        return s.Text(span=span, value=_ESCAPE.sub(r"\1", token[1:-1]))

    def _texts(self, span: Span, *items: s.Text | None) -> s.Texts:
        return s.Texts(span=span, items=tuple(item for item in items if item))

    def _list(self, span: Span, *items: s.Expr) -> s.Expr:
        texts = [item for item in items if isinstance(item, s.Text)]
        if len(texts) == len(items):
            return self._texts(span, *texts)
        return s.List(span=span, items=items)

    def _map(self, span: Span, word: Token, rows: s.Texts) -> s.Expr:
        return s.Map(span=span, name=self._name(self.span(word), word), rows=rows)

    def _group(self, span: Span, inner: s.Expr) -> s.Expr:
        return s.Group(span=span, inner=inner)

    def _not(self, span: Span, operand: s.Expr) -> s.Expr:
        return s.Unary(span=span, operator="not", operand=operand)

    def _minus(self, span: Span, operand: s.Expr) -> s.Expr:
        return s.Unary(span=span, operator="-", operand=operand)

    def _conditional(self, span: Span, then: s.Expr, test: s.Expr, otherwise: s.Expr) -> s.Expr:
        return s.Conditional(span=span, then=then, condition=test, otherwise=otherwise)

    def _attribute(self, span: Span, owner: s.Expr, name: s.Name) -> s.Expr:
        return s.Attribute(span=span, owner=owner, name=name)

    def _call(self, span: Span, name: s.Name, *arguments: s.Expr) -> s.Expr:
        return s.Call(span=span, name=name, arguments=arguments)

    def _fold(self, span: Span, name: s.Name, body: s.Expr, *loops: s.Loop) -> s.Expr:
        return s.Fold(span=span, name=name, body=body, loops=loops)

    def _loop(self, span: Span, a: s.Name, b: s.Name | None, over: s.Expr, *ifs: s.Expr) -> s.Loop:
        return s.Loop(span=span, names=(a, b) if b else (a,), over=over, conditions=ifs)

    def _header(self, span: Span, name: s.Name, text: s.Text | None) -> s.Node:
        return s.Header(span=span, name=name, text=text)

    def _extends(self, span: Span, *parents: s.Name | s.Text) -> s.Node:
        return s.Extends(span=span, parents=parents)

    def _drop(self, span: Span, name: s.Name) -> s.Node:
        return s.Drop(span=span, name=name, is_event=False)

    def _drop_on(self, span: Span, name: s.Name) -> s.Node:
        return s.Drop(span=span, name=name, is_event=True)

    def _param(
        self, span: Span, name: s.Name, text: s.Text | None, value: s.Expr, ends: s.Range | None
    ) -> s.Node:
        return s.Param(span=span, name=name, text=text, value=value, range=ends)

    def _span(self, span: Span, low: s.Expr, high: s.Expr) -> s.Expr:
        return s.Range(span=span, low=low, high=high)

    def _definition(
        self, span: Span, word: Token, name: s.Name, text: s.Text | None, value: s.Expr
    ) -> s.Node:
        return _DEFINITIONS[word](span=span, name=name, text=text, value=value)

    _condition = _definition

    def _test(self, span: Span, text: s.Text, *steps: s.Option) -> s.Node:
        return s.Test(span=span, text=text, steps=steps)

    def _test_setting(self, span: Span, name: s.Name, value: s.Expr) -> s.Option:
        if name.word not in TEST_SETTINGS:
            hint = choices(name.word, ("board", "expect", *TEST_SETTINGS))
            raise RuleError.at(name.span, f"a test has no `{name.word}:`", hint)
        return s.Option(span=span, word=name.word, values=(value,))

    def _setting(self, span: Span, name: s.Name, value: s.Expr) -> s.Node:
        return s.Setting(span=span, name=name, value=value)

    def _shapes(self, _: Span, *shapes: s.Option) -> tuple[s.Option, ...]:
        return shapes

    def _flag(self, span: Span, token: Token, *values: s.Expr) -> s.Option:
        return s.Option(span=span, word=str(token), values=values)

    _inherited = _label = _on_place = _verdict = _flag

    def _kind(self, span: Span, name: s.Name, shapes: Any, *options: s.Option) -> s.Node:
        return s.Kind(span=span, name=name, shapes=shapes, options=options)

    def _weapon(
        self, span: Span, name: s.Name, text: s.Text | None, shape: s.Option, *options: s.Option
    ) -> s.Node:
        return s.Weapon(span=span, name=name, text=text, shape=shape, options=options)

    def _var(self, span: Span, name: s.Name, text: s.Text | None, value: s.Expr) -> s.Node:
        return s.Var(span=span, name=name, text=text, value=value)

    def _move(
        self, span: Span, name: s.Name, text: s.Text | None, ships: s.Expr, *options: s.Option
    ) -> s.Node:
        return s.Move(span=span, name=name, text=text, ships=ships, options=options)

    def _ability(self, span: Span, name: s.Name, text: s.Text | None, *options: s.Option) -> s.Node:
        return s.Ability(span=span, name=name, text=text, options=options)

    def _also(self, span: Span, event: s.Name, test: s.Expr | None, *actions: s.Option) -> s.Node:
        return s.On(span=span, event=event, condition=test, actions=actions, is_also=True)

    def _on(self, span: Span, event: s.Name, test: s.Expr | None, *actions: s.Option) -> s.Node:
        return s.On(span=span, event=event, condition=test, actions=actions)

    def _speech(self, span: Span, word: Token, text: s.Text) -> s.Say:
        """Build `say` or `tell`, with the expressions in the braces of its text parsed."""
        # Where each character of the unescaped text stands in the file.
        first = text.span.start + 1
        written = re.finditer(r'\\["\\]|.', text.span.text[1:])
        offsets = [first + character.start() for character in written]
        values: list[s.Expr] = []
        plain, done = "", 0
        for found in _TEMPLATE.finditer(text.value):
            plain, done = plain + text.value[done : found.start()], found.end()
            if found[1] is not None:
                inner = offsets[found.start(1) : found.end() + 1]
                (formula,), comments = build(Piece(self._source, found[1], FORMULA, inner))
                if comments:
                    raise RuleError.at(comments[0], "a comment cannot stand inside a reply")
                values += [s.Text(span=text.span, value=plain), formula]
                plain = ""
            elif len(found[0]) == 2:
                plain += found[0][0]
            else:
                brace = Span(self._source, offsets[found.start()], offsets[done])
                hint = f"write `{found[0] * 2}` for the brace itself"
                raise RuleError.at(brace, f"this `{found[0]}` has no partner", hint)
        values.append(s.Text(span=text.span, value=plain + text.value[done:]))
        return s.Say(span=span, word=str(word), values=tuple(values))
