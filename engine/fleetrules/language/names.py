"""Works out what each name in a ruleset stands for, and records that in `Scope.names`.

Later passes look a name up there by its position, never by its text.

A name is the innermost loop variable so called, or else the ruleset's declaration, or else a word
of the language. Declarations are those of the merged ruleset, so a parent's rule reads a child's
param. But a file alone settles whether it means a declaration or a word of the language: no child
can turn the one into the other.
"""

from collections.abc import Container, Iterator, Mapping

from fleetrules.language.merged import Merged
from fleetrules.language.scope import SIZE_SETTINGS, Scope
from fleetrules.language.symbols import THEIRS, TOOLS, Names, Sort, Symbol, symbol_of
from fleetrules.language.vocabulary import ATTRIBUTES, CALLS, VALUES
from fleetrules.model import syntax as s
from fleetrules.model import words
from fleetrules.spans import Diagnostic, Source

Symbols = Mapping[str, Symbol]
# The settings that take an expression. The others take a word, or text that is no place.
EXPRESSION_SETTINGS = (
    *SIZE_SETTINGS,
    *("outline", "land", "per_turn", "reach", "sinks", "defeat", "score", "equal_turns"),
)
_OWN = Symbol("own", Sort.VALUE)
_BUILT_IN: dict[Sort, Container[str]] = {
    Sort.VALUE: VALUES,
    Sort.FUNCTION: CALLS,
    Sort.ATTRIBUTE: ATTRIBUTES,
}


def bind_ruleset(merged: Merged, scope: Scope) -> None:
    """Resolve every name of the ruleset. An unknown one is left for a later pass to report."""
    names = scope.names
    names.declared = {word: Symbol(word, Sort.KIND, at) for word, at in scope.doubts.kinds.items()}
    names.declared |= _declared(merged.named)
    names.numbers = _numbers(merged.named)
    names.symbols = [*names.declared.values(), *names.numbers.values()]
    names.references = {name.span: symbol_of(node) for name, node in merged.mentions}
    names.symbols = list(dict.fromkeys([*names.symbols, *names.references.values()]))

    files = {
        source: Names(_declared(state.named), _numbers(state.named))
        for source, state in list(merged.file_states.items())[:-1]
    }
    binder = _Binder(scope, files)
    settings = [merged.settings[name] for name in EXPRESSION_SETTINGS if name in merged.settings]
    # A setting that takes a word may choose it by a condition, and so may each file's labels.
    worded = (node for node in merged.all_settings if node.name.word not in EXPRESSION_SETTINGS)
    chosen_by = [test for node in worded for test in s.tests_in(node.value)]
    steps = (step for test in merged.tests for step in test.steps)
    checks = [step for step in steps if step.word in ("check", "player", "rolls")]
    for node in (*merged.named.values(), *settings, *chosen_by, *merged.lines, *checks):
        binder.bind(node, {})
    events = {word: names.declared[word] for word in names.of_sort(*TOOLS)}
    events |= {word: Symbol(word, Sort.EVENT) for word in words.EVENTS}
    for line in merged.lines:
        if line.event.word in events:
            names.references[line.event.span] = events[line.event.word]
    rules = {word: Symbol(word, Sort.RULE) for word in words.BUILT_IN_RULES}
    rules |= {word: names.declared[word] for word in names.of_sort(Sort.RULE)}
    for test in merged.tests:
        for name in _names_in_options(test.steps, "breaks"):
            if name.word in rules:
                names.references[name.span] = rules[name.word]


def bind_expression(expression: s.Expr, scope: Scope) -> None:
    """Resolve the names of an expression that is written apart from the ruleset's files."""
    _Binder(scope, {}).bind(expression, {})


def _declared(named: Mapping[str, s.Named]) -> dict[str, Symbol]:
    return {word: symbol_of(node) for word, node in named.items()}


def _numbers(named: Mapping[str, s.Named]) -> dict[str, Symbol]:
    """The symbols of the `with` numbers. One that several kinds give belongs to the first."""
    found: dict[str, Symbol] = {}
    for node in named.values():
        for name in _names_in_options(node.options if isinstance(node, s.Kind) else (), "with"):
            found.setdefault(name.word, Symbol(name.word, Sort.NUMBER, name.span))
    return found


def _names_in_options(options: tuple[s.Option, ...], word: str) -> Iterator[s.Name]:
    for option in options:
        if option.word == word and isinstance(name := option.values[0], s.Name):
            yield name


def _hides(symbol: Symbol | None, role: Sort) -> bool:
    """Whether the author's symbol hides the language's word of the same name, in this role."""
    if symbol is None:
        return False
    if role is Sort.ATTRIBUTE:
        return symbol.name in words.HIDEABLE_ATTRIBUTES
    if role is Sort.FUNCTION:
        # Nobody takes `sides(s)` for the rule `sides`, which is the likeliest place to write it.
        return symbol.sort.has_value and symbol.name not in words.RESERVED
    return True


class _Binder:
    """Walks syntax, and records the symbol that each name refers to."""

    def __init__(self, scope: Scope, ancestors: Mapping[Source, Names]) -> None:
        """`ancestors` has what was declared as of each file but the last."""
        self._scope = scope
        self._names = scope.names
        self._ancestors = ancestors
        self._refused: set[Symbol] = set()

    def bind(self, node: s.Node, variables: Symbols) -> None:
        parts: list[s.Node] = []
        match node:
            case s.Name():
                self._refer(node, Sort.VALUE, variables)
            case s.Attribute(owner=s.Name(word="own")) if self._is_kind(node.name):
                self._names.references[node.owner.span] = _OWN
                self._refer(node.name, Sort.VALUE, {})
            case s.Attribute(owner=s.Name() as owner) if self._is_theirs(owner, variables):
                self._names.references[owner.span] = THEIRS
                if variable := self._names.declared.get(node.name.word):
                    self._names.references[node.name.span] = variable
                    self._names.used.add(variable)
            case s.Attribute():
                self._refer(node.name, Sort.ATTRIBUTE, {})
                parts = [node.owner]
            case s.Call() | s.Map():
                self._refer(node.name, Sort.FUNCTION, variables)
                parts = s.children(node)[1:]
            case s.Fold():
                self._refer(node.name, Sort.FUNCTION, variables)
                for loop in node.loops:
                    variables = self._loop(loop, variables)
                parts = [node.body]
            case s.Option(word="with", values=(s.Name() as name, value)):
                if (number := self._names.numbers[name.word]).span != name.span:
                    self._names.references[name.span] = number
                parts = [value]
            case s.Named() | s.Setting() | s.On():
                parts = s.children(node)[1:]
            case _:
                parts = s.children(node)
        for part in parts:
            self.bind(part, variables)

    def _file_of(self, name: s.Name) -> Names:
        """The names that the file of this name has when it is loaded alone."""
        source = name.span.source
        # The text of a default has no file, and no names of its own.
        is_default = source.built_in and source.path is None
        return Names() if is_default else self._ancestors.get(source, self._names)

    def _is_kind(self, name: s.Name) -> bool:
        """Whether the name after `own.` stands for ships, and not for an attribute.

        A word of the language is a kind only if its own file knows the kind.
        """
        if name.word == "decoys" and name.word not in self._file_of(name).declared:
            return name.word not in self._file_of(name).numbers
        names = self._file_of(name) if name.word in ATTRIBUTES else self._names
        symbol = names.declared.get(name.word)
        return symbol is not None and symbol.sort is Sort.KIND

    def _is_theirs(self, owner: s.Name, variables: Symbols) -> bool:
        """Whether the name before a dot is the word `theirs`, and no value of the author's."""
        if owner.word != words.THEIRS or owner.word in variables:
            return False
        in_file = self._file_of(owner).declared.get(owner.word)
        if in_file and in_file.sort.has_value:
            return False
        if (in_ruleset := self._names.declared.get(owner.word)) and in_ruleset.sort.has_value:
            self._refuse(in_ruleset, owner)
        return True

    def _loop(self, loop: s.Loop, outer: Symbols) -> Symbols:
        self.bind(loop.over, outer)
        own = {name.word: Symbol(name.word, Sort.VARIABLE, name.span) for name in loop.names}
        self._names.symbols += own.values()
        variables = {**outer, **own}
        for condition in loop.conditions:
            self.bind(condition, variables)
        return variables

    def _refer(self, name: s.Name, role: Sort, variables: Symbols) -> None:
        """Record what the name stands for. `role` is its sort if it is a word of the language."""
        if symbol := self._meaning(name, role, variables):
            self._names.references[name.span] = symbol
            self._names.used.add(symbol)

    def _meaning(self, name: s.Name, role: Sort, variables: Symbols) -> Symbol | None:
        word, file = name.word, self._file_of(name)
        if role is Sort.ATTRIBUTE:
            in_file, in_ruleset = file.numbers.get(word), self._names.numbers.get(word)
        elif word in variables:
            in_file = in_ruleset = variables[word]
        else:
            in_file, in_ruleset = file.declared.get(word), self._names.declared.get(word)
        if word not in _BUILT_IN[role] or _hides(in_file, role):
            # Authors declare no functions.
            return None if role is Sort.FUNCTION else in_ruleset
        is_hideable = word not in words.RESERVED
        if role is Sort.ATTRIBUTE:
            is_hideable = word in words.HIDEABLE_ATTRIBUTES
        if in_ruleset and is_hideable and (not in_file or _hides(in_ruleset, role)):
            self._refuse(in_ruleset, name)
        return Symbol(word, role)

    def _refuse(self, declared: Symbol, use: s.Name) -> None:
        """Report, once, a declaration that would hide a word that an ancestor uses."""
        if declared.span and declared not in self._refused:
            self._refused.add(declared)
            message = f"`{use.word}` is a word of the language that {use.span} uses"
            self._scope.report(Diagnostic.at(declared.span, message, "choose another name"))
