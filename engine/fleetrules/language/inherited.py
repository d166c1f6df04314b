"""Replaces the word `inherited` in a setting or a ship kind by the syntax that it stands for.

overlay.py calls this as it lays a file over its parents. So later passes never see the word there,
and `rules show` prints what it means. In an `on` line the word stays, and model/line_order.py gives
it its meaning.
"""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from functools import cache

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language.builder import parse_expression
from fleetrules.language.printer import Printer
from fleetrules.model import syntax as s
from fleetrules.model.words import CHOICES, DEFAULTS, SETTINGS
from fleetrules.spans import Source, Span
from fleetrules.wording import choices, shorten

WORD = "inherited"
# The `gap` that says the same as each value of `touch`. No gap says `corners`.
_GAPS = {"anywhere": 0, "never": 1}
# If one of these declarations is named `inherited`, it hides the word.
_HIDING = (s.Kind, s.Param, s.Region, s.Let, s.Var)
_NEEDS_BRACKETS = (s.Chain, s.Conditional, s.Unary)


@cache
def default(name: str) -> s.Expr:
    """The value of a setting that no file gives."""
    text = DEFAULTS[name] if name in DEFAULTS else CHOICES[name][0]
    return parse_expression(Source(f"the default `{name}`", text, built_in=True))


def is_used(node: s.Node, named: Mapping[str, s.Named]) -> bool:
    """Whether the statement uses the word `inherited`. `named` are the names that its file has."""
    match node:
        case s.Setting():
            return _is_in(node.value, node, named)
        case s.Kind():
            return is_shape_of(node) or _is_in(_amount(node), node, named)
    return isinstance(node, s.On) and node.inherits


def is_shape_of(node: s.Kind) -> bool:
    return any(shape.word == WORD for shape in node.shapes)


def _is_in(value: s.Expr, statement: s.Node, named: Mapping[str, s.Named]) -> bool:
    is_hidden = isinstance(named.get(WORD), _HIDING)
    return WORD in statement.span.text and not is_hidden and any(_uses(value))


def _amount(node: s.Kind) -> s.Expr:
    """What follows the kind's `count`, or else the default."""
    given = (option.values[0] for option in node.options if option.word == "count")
    return next(given, None) or _number(1)


@cache
def _number(value: int) -> s.Expr:
    return parse_expression(Source("the default `count`", str(value), built_in=True))


def _free_names(
    node: s.Node, loops: tuple[s.Name, ...] = ()
) -> Iterator[tuple[s.Name, tuple[s.Name, ...]]]:
    """Each name of a value that no loop binds, with the loop variables in force where it stands."""
    match node:
        case s.Name():
            if all(variable.word != node.word for variable in loops):
                yield node, loops
        case s.Fold():
            for loop in node.loops:
                yield from _free_names(loop.over, loops)
                loops += loop.names
                for condition in loop.conditions:
                    yield from _free_names(condition, loops)
            yield from _free_names(node.body, loops)
        case s.Attribute():
            yield from _free_names(node.owner, loops)
        case _:
            is_call = isinstance(node, s.Call | s.Map)
            for part in s.children(node)[1:] if is_call else s.children(node):
                yield from _free_names(part, loops)


def _uses(value: s.Expr) -> Iterator[tuple[s.Name, tuple[s.Name, ...]]]:
    return (found for found in _free_names(value) if found[0].word == WORD)


def setting(
    node: s.Setting, settings: Mapping[str, s.Setting], meanings: dict[Span, s.Node]
) -> s.Setting:
    """The setting, with each `inherited` replaced by the value that it has in `settings`.

    What each use stands for is recorded in `meanings`, for editors.
    """
    name, uses = node.name.word, dict(_uses(node.value))
    where = next(iter(uses)).span
    names = SETTINGS["adjacency"] if name in SETTINGS["adjacency"] else (name,)
    old = next((settings[each] for each in names if each in settings), None)
    value = old.value if old else default(name)
    if s.ungrouped(node.value) in uses:
        meanings[where] = value
        return old or node.model_copy(update={"value": value})
    if old and old.name.word != name:
        node, value = _as_gaps(node, old, uses)
    if name == "land":
        value = _with_choices(value, lambda place: default("land") if is_none(place) else place)
    _refuse_misuse(node, value, uses)
    meanings.update(dict.fromkeys((use.span for use in uses), value))
    whole = _substituted(node.value, uses, value)
    _refuse_too_large(whole, where)
    return node.model_copy(update={"value": whole})


def _substituted(whole: s.Expr, uses: Container[s.Node], value: s.Expr) -> s.Expr:
    """The expression with the value in the place of each of these names."""

    def change(part: s.Node) -> s.Node | None:
        if not isinstance(part, s.Name) or part not in uses:
            return None
        return s.Group(span=part.span, inner=value) if isinstance(value, _NEEDS_BRACKETS) else value

    return s.replaced(whole, change)


def settle_teams(settings: dict[str, s.Setting]) -> None:
    """Where `teams` has inherited its default, put the final `players` in that place.

    This waits until all files and outside settings are applied, since any may change `players`.
    """
    if teams := settings.get("teams"):
        players = settings["players"].value if "players" in settings else default("players")
        value = _substituted(teams.value, [default("teams")], players)
        settings["teams"] = teams.model_copy(update={"value": value})


def is_none(node: s.Expr) -> bool:
    return isinstance(node, s.Name) and node.word == "none"


def _with_choices(value: s.Expr, change: Callable[[s.Expr], s.Expr]) -> s.Expr:
    """The value with each of its `s.choices` changed."""
    changed = {id(choice): change(choice) for choice in s.choices(value)}
    return s.replaced(value, lambda part: changed.get(id(part)))


def _as_gaps(node: s.Setting, old: s.Setting, uses: Iterable[s.Name]) -> tuple[s.Setting, s.Expr]:
    """Rewrite a `touch` that inherits from a `gap`, or the reverse, so that both are gaps.

    It returns the new setting and the old value. `corners` is no gap and stays as it is, so a
    condition may choose it, but nothing may add to it.
    """

    def as_gap(word: s.Expr) -> s.Expr:
        if not isinstance(word, s.Name) or word.word not in (*_GAPS, "corners", WORD):
            message = f"`touch` cannot be `{shorten(word.span.one_line)}`"
            raise RuleError.at(word.span, message, choices(word.span.text, CHOICES["touch"]))
        return s.Number(span=word.span, value=_GAPS[word.word]) if word.word in _GAPS else word

    if node.name.word == "touch":
        value = _with_choices(node.value, as_gap)
        return node.model_copy(update={"name": old.name, "value": value}), old.value
    in_arithmetic = [use for use in uses if use not in s.choices(node.value)]
    if in_arithmetic and all(map(is_no_number, s.choices(old.value))):
        message = "`inherited` is `touch: corners` here, which is no number"
        hint = f"that is on {old.span}; give the `gap` itself"
        raise RuleError.at(in_arithmetic[0].span, message, hint)
    return node, _with_choices(old.value, as_gap)


def is_no_number(node: s.Expr) -> bool:
    """Whether it is a word that `limit` or `touch` takes, and that no number can stand for."""
    return isinstance(node, s.Name) and node.word in ("none", "corners")


def _refuse_misuse(
    node: s.Setting, value: s.Expr, uses: Mapping[s.Name, tuple[s.Name, ...]]
) -> None:
    """Refuse arithmetic on an inherited word, and a loop that would capture an inherited name."""
    name, chosen_among = node.name.word, s.choices(node.value)
    free = {found.word for found, _ in _free_names(value)}
    words = [
        c for c in s.choices(value) if isinstance(c, s.Name) and c.word in CHOICES.get(name, ())
    ]
    # Where a condition chooses between `none` and a number, only the type check can tell.
    is_word = len(words) == len(s.choices(value)) and name != "equal_turns"
    for use, loops in uses.items():
        if is_word and use not in chosen_among:
            message = f"`inherited` is `{words[0].word}` here, which is no number"
            raise RuleError.at(use.span, message, f"give `{name}` a value of its own")
        if hiding := next((variable for variable in loops if variable.word in free), None):
            message = f"this would hide the `{hiding.word}` that the inherited `{name}` uses"
            raise RuleError.at(hiding.span, message, "choose another name")


def _refuse_too_large(value: s.Expr, use: Span) -> None:
    """Refuse a value that has grown past the limits on size and nesting.

    Each file of a chain can double the value, and the text that `rules show` prints must still
    load.
    """
    if len(s.walk(value, limits.LET_PARTS)) > limits.LET_PARTS:
        message = f"written out, this is past the limit of {limits.LET_PARTS:,} parts"
        raise RuleError.at(use, message)
    # Only the parser knows which nodes count as nesting, but it is slow on a large value.
    if _height(value) > limits.NESTING:
        # A count's range is no expression, so its two ends are parsed as a difference.
        text = Printer().expression(s.replaced(value, _as_difference))
        try:
            parse_expression(Source("", text))
        except RuleError as error:
            raise RuleError.at(use, f"written out, {error.diagnostics[0].message}") from None


def _as_difference(part: s.Node) -> s.Node | None:
    if not isinstance(part, s.Range):
        return None
    return s.Chain(span=part.span, operators=("-",), operands=(part.low, part.high))


def _height(value: s.Expr) -> int:
    """How many levels of nodes it has."""
    height, level = 0, list[s.Node]([value])
    while level:
        height += 1
        level = list({id(part): part for node in level for part in s.children(node)}.values())
    return height


def count(
    node: s.Kind, old: s.Kind | None, named: Mapping[str, s.Named], meanings: dict[Span, s.Node]
) -> s.Kind:
    """The kind, with the old kind's count for each `inherited` in its own, or 0 if it is new."""
    if not _is_in(amount := _amount(node), node, named):
        return node
    value, uses = _amount(old) if old else _number(0), dict(_uses(amount))
    meanings.update(dict.fromkeys((use.span for use in uses), value))
    if any(isinstance(choice, s.Range) for choice in s.choices(value)):
        whole = _over_a_range(amount, uses, value)
    else:
        whole = _substituted(amount, uses, value)
    _refuse_too_large(whole, next(iter(uses)).span)
    options = (
        option.model_copy(update={"values": (whole,)}) if amount in option.values else option
        for option in node.options
    )
    return node.model_copy(update={"options": tuple(options)})


def _over_a_range(amount: s.Expr, uses: Collection[s.Name], old: s.Expr) -> s.Expr:
    """A count that builds on a range. Each of its ends is worked out from that end of the old."""
    if isinstance(amount, s.Conditional):
        if use := next((name for name, _ in _uses(amount.condition)), None):
            raise RuleError.at(use.span, "`inherited` is a range here, which is no number to test")
        sides = {"then": amount.then, "otherwise": amount.otherwise}
        changed = {name: _over_a_range(side, uses, old) for name, side in sides.items()}
        return amount.model_copy(update=changed)
    if not any(_uses(amount)):
        return amount

    def end(name: str) -> s.Expr:
        def of(choice: s.Expr) -> s.Expr:
            return getattr(choice, name) if isinstance(choice, s.Range) else choice

        return _substituted(of(amount), uses, _with_choices(old, of))

    return s.Range(span=amount.span, low=end("low"), high=end("high"))


def kind(node: s.Kind, old: s.Kind, meanings: dict[Span, s.Node]) -> s.Kind:
    """The kind, with the old kind's shapes for `inherited`, and any old options that it omits."""

    def key(option: s.Option) -> tuple[str, str]:
        return option.word, option.values[0].span.text if option.word == "with" else ""

    shapes: list[s.Option] = []
    for shape in node.shapes:
        if shape.word != WORD:
            shapes.append(shape)
            continue
        meanings.setdefault(shape.span, old)
        if old.shapes[0] not in shapes:
            shapes += old.shapes
    given = set(map(key, node.options))
    kept = [option for option in old.options if key(option) not in given]
    return node.model_copy(update={"shapes": tuple(shapes), "options": (*kept, *node.options)})
