"""Writes a syntax tree as text in the standard layout, for `fmt`, `rules show` and messages."""

from collections import deque
from collections.abc import Iterable, Mapping

from fleetrules.model import syntax as s
from fleetrules.model.words import TEST_SETTINGS
from fleetrules.spans import Span

_WIDTH = 100
_INDENT = "    "
# Statements of one of these groups follow each other without a blank line.
_ONE_LINERS = (s.Header, s.Extends), (s.Param, s.Region, s.Let), (s.Drop,)
# A comment further than this from a statement is taken to be on another line. The bound saves
# copying the text up to a distant comment for every statement.
_FURTHEST_COMMENT = 200


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _fits(text: str) -> bool:
    return all(len(line) <= _WIDTH for line in text.split("\n"))


def _head(node: s.Described) -> str:
    """The start of a declaration: its keyword, its name and any text, as in `var coins "Coins"`."""
    head = f"{type(node).__name__.lower()} {node.name.word}"
    return f"{head} {quote(node.text.value)}" if node.text else head


class Printer:
    """Prints a whole file, one statement or one expression. Use a new printer for each file.

    `comments` are the file's comments, in order, and are put back among the statements. An
    expression whose span is in `rewritten` is printed as the text given there.
    """

    def __init__(
        self, comments: Iterable[Span] = (), rewritten: Mapping[Span, str] | None = None
    ) -> None:
        self._comments = deque(comments)
        self._rewritten = rewritten or {}
        self._lines: list[str] = []

    def file(self, statements: Iterable[s.Node]) -> str:
        previous = None
        for statement in statements:
            if not any(isinstance(previous, c) and isinstance(statement, c) for c in _ONE_LINERS):
                self._blank()
            self._statement(statement)
            previous = statement
        self._comments_before(None, "")
        return "\n".join(self._lines) + "\n"

    def _blank(self) -> None:
        if self._lines and self._lines[-1] and not self._lines[-1].endswith(("{", "[")):
            self._lines.append("")

    def _keep_gap(self, span: Span) -> None:
        """Keep a blank line that the author left next to a comment."""
        text, at = span.source.text, span.start
        while at and text[at - 1].isspace():
            at -= 1
        if text.count("\n", at, span.start) > 1:
            self._blank()

    def _comments_before(self, position: int | None, indent: str) -> bool:
        """Write the comments before a position, or all for None. Return whether there were any."""
        found = False
        while self._comments and (position is None or self._comments[0].start < position):
            comment = self._comments.popleft()
            self._keep_gap(comment)
            self._lines.append(indent + comment.text.rstrip())
            found = True
        return found

    def _emit(self, span: Span, text: str, indent: str = "") -> None:
        """Write text for a span. Comments inside it move above; one after it stays there."""
        if self._comments_before(span.start, indent):
            self._keep_gap(span)
        self._comments_before(span.end, indent)
        self._lines += [indent + line for line in text.split("\n")]
        if self._comments:
            comment = self._comments[0]
            near = comment.start - span.end < _FURTHEST_COMMENT
            if near and not span.source.text[span.end : comment.start].strip(" \t,"):
                self._lines[-1] += "  " + self._comments.popleft().text.rstrip()

    def _open(self, span: Span, after: int, head: str, indent: str = "") -> None:
        bracket = span.source.text.find(head[-1], after, span.end)
        self._emit(Span(span.source, span.start, max(bracket + 1, after)), head, indent)

    def _close(self, span: Span, bracket: str, indent: str = "") -> None:
        self._comments_before(span.end, indent + _INDENT)
        self._emit(Span(span.source, span.end - 1, span.end), bracket, indent)

    def _statement(self, node: s.Node) -> None:
        if isinstance(node, s.Block):
            self._open(node.span, node.span.start, f"{node.word} {{")
            for entry in node.entries:
                self._emit(entry.span, self.line(entry), _INDENT)
            self._close(node.span, "}")
        elif isinstance(node, s.Test):
            self._open(node.span, node.text.span.end, f"test {self.expression(node.text)} {{")
            for step in node.steps:
                self._step(step)
            self._close(node.span, "}")
        else:
            self._emit(node.span, self.line(node))

    def _step(self, step: s.Option) -> None:
        if step.word != "rolls" and step.values and isinstance(rows := step.values[0], s.Texts):
            self._open(step.span, rows.span.start, f"{step.word}: [", _INDENT)
            for row in rows.items:
                self._emit(row.span, quote(row.value) + ",", _INDENT * 2)
            self._close(step.span, "]", _INDENT)
        else:
            self._emit(step.span, self._option(step), _INDENT)

    def line(self, node: s.Node) -> str:
        """A statement without a block, or an entry of a block."""
        show = self.expression
        match node:
            case s.Header(name=name, text=text):
                return f"ruleset {name.word}" + (f" {show(text)}" if text else "")
            case s.Extends(parents=parents):
                entries = list(map(show, parents))
                flat = f"extends {', '.join(entries)}"
                return flat if _fits(flat) else "extends " + f",\n{_INDENT}".join(entries)
            case s.Drop(name=name, is_event=is_event):
                return f"drop on {name.word}" if is_event else f"drop {name.word}"
            case s.Param(value=value, range=ends):
                return f"{_head(node)} = {show(value)}" + (f", range {show(ends)}" if ends else "")
            case s.Region(value=value) | s.Var(value=value):
                return f"{_head(node)} = {show(value)}"
            case s.Let(value=value):
                flat = f"{_head(node)} = {show(value)}"
                return flat if _fits(flat) else f"{_head(node)} =\n{self.wrapped(value)}"
            case s.Rule(value=value) | s.Claim(value=value):
                return f"{_head(node)}:\n{self.wrapped(value)}"
            case s.Setting(name=name, value=value):
                return f"{name.word}: {show(value)}"
            case s.Kind(name=name, shapes=shapes, options=options):
                either = " or ".join(map(self._option, shapes))
                return f"{name.word}: " + ", ".join([either, *map(self._option, options)])
            case s.Weapon(shape=shape, options=options):
                return f"{_head(node)}: " + ", ".join(map(self._option, (shape, *options)))
            case s.Move(ships=ships, options=options):
                return f"{_head(node)}: " + ", ".join([show(ships), *map(self._option, options)])
            case s.Ability(options=options):
                head = _head(node)
                return f"{head}: " + ", ".join(map(self._option, options)) if options else head
            case s.On(event=event, condition=condition, actions=actions):
                head = f"also on {event.word}" if node.is_also else f"on {event.word}"
                test = f" if {show(condition)}" if condition else ""
                return f"{head}{test}: " + ", ".join(map(self._option, actions))
        raise AssertionError(node)

    def _option(self, option: s.Option) -> str:
        if isinstance(option, s.Say):
            parts = [
                part.value.replace("{", "{{").replace("}", "}}")
                if isinstance(part, s.Text) and i % 2 == 0
                else f"{{{self.expression(part)}}}"
                for i, part in enumerate(option.values)
            ]
            return f"{option.word} {quote(''.join(parts))}"
        between = {"with": " = ", "set": " = ", "roll": " in ", "shoot": ": "}.get(option.word, "")
        word = f"{option.word}:" if option.word in TEST_SETTINGS else option.word
        words = f"{word} {between.join(map(self.expression, option.values))}".strip()
        return f"expect: {words}" if option.word in ("valid", "breaks") else words

    def wrapped(self, node: s.Expr, indent: str = _INDENT, lead: str = "") -> str:
        """The expression on indented lines, broken at `and`, `or` and loops if it is too long."""
        flat = indent + lead + self.expression(node).replace("\n", "\n" + indent)
        if _fits(flat):
            return flat
        if isinstance(node, s.Chain) and node.operators[0] in ("and", "or") and not lead:
            leads = ["", *(f"{word} " for word in node.operators)]
            operands = zip(node.operands, leads, strict=True)
            return "\n".join(self.wrapped(operand, indent, word) for operand, word in operands)
        if isinstance(node, s.Fold):
            inner = indent + _INDENT
            loops = [inner + self._loop(loop) for loop in node.loops]
            head = f"{indent}{lead}{node.name.word}("
            return "\n".join([head, self.wrapped(node.body, inner), *loops, f"{indent})"])
        return flat

    def _loop(self, loop: s.Loop) -> str:
        names = ", ".join(name.word for name in loop.names)
        return f"for {names} in " + " if ".join(map(self.expression, (loop.over, *loop.conditions)))

    def expression(self, node: s.Expr) -> str:
        if node.span in self._rewritten:
            return self._rewritten[node.span]
        show = self.expression
        match node:
            case s.Number(value=number):
                return str(number)
            case s.Text(value=text):
                return quote(text)
            case s.Name(word=word):
                return word
            case s.List(items=items):
                return f"[{', '.join(map(show, items))}]"
            case s.Map(rows=rows) if "\n" in rows.span.text:
                # Its author drew it a row to a line, as a picture.
                return "map [\n" + "".join(f"{_INDENT}{show(row)},\n" for row in rows.items) + "]"
            case s.Map(rows=rows):
                return f"map {show(rows)}"
            case s.Group(inner=inner):
                return f"({show(inner)})"
            case s.Unary(operator=operator, operand=operand):
                return ("not " if operator == "not" else "-") + show(operand)
            case s.Chain(operators=operators, operands=operands):
                rest = zip(operators, operands[1:], strict=True)
                return show(operands[0]) + "".join(f" {op} {show(right)}" for op, right in rest)
            case s.Conditional(then=then, condition=condition, otherwise=otherwise):
                return f"{show(then)} if {show(condition)} else {show(otherwise)}"
            case s.Range(low=low, high=high):
                return f"{show(low)}..{show(high)}"
            case s.Attribute(owner=owner, name=name):
                return f"{show(owner)}.{name.word}"
            case s.Call(name=name, arguments=arguments):
                return f"{name.word}({', '.join(map(show, arguments))})"
            case s.Fold(name=name, body=body, loops=loops):
                return f"{name.word}({show(body)} {' '.join(map(self._loop, loops))})"
        raise AssertionError(node)
