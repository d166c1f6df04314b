"""Applies values from outside the rule files to a ruleset's params, settings and counts of kinds.

They come from a config file, `--set` or `params=`. A setting or a count becomes a statement, which
is laid over the files as a child's would be.
"""

import json
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.geometry.shapes import Shape
from fleetrules.language.merged import Clash, Merged
from fleetrules.language.overlay import Overlay
from fleetrules.language.printer import Printer
from fleetrules.language.scope import Scope
from fleetrules.model import syntax as s
from fleetrules.model.words import CHOICES, NUMBER_SETTINGS, SETTINGS, TRUTH_SETTINGS
from fleetrules.spans import Source, Span
from fleetrules.wording import listing, plural, shorten

FLEET = "fleet"
_AXES = {"width": "columns", "height": "rows"}
# The settings that can be given from outside: those that take a number, a truth or one of a few
# words, and `fleet`.
KEYS = (
    *(
        n
        for block in SETTINGS.values()
        for n in block
        if n in (*CHOICES, *NUMBER_SETTINGS, *TRUTH_SETTINGS)
    ),
    FLEET,
)


class Override(NamedTuple):
    """One value from outside. `span` is where it is written, or else made-up text that shows it."""

    key: str
    value: Any
    span: Span

    @classmethod
    def given(cls, key: str, value: Any, origin: str = "<settings>") -> "Override":
        text = f"{shorten(key)} = {as_text(value)}"
        return cls(key, value, Span(Source(origin, text), 0, len(text)))


def as_text(value: Any) -> str:
    """The value as a config file would have it."""
    if type(value) is int and not is_number(value):
        return "a number of many digits"
    return shorten(json.dumps(value, default=repr, ensure_ascii=False, skipkeys=True))


class SplitOverrides(NamedTuple):
    """The outside values for one ruleset: those for params, and those for settings and kinds."""

    params: dict[str, Override]
    settings: tuple[Override, ...]


class Overrides(NamedTuple):
    """All values from outside. Later ones outrank earlier ones, and unknown keys are skipped."""

    # A config file's `[params]`.
    params: tuple[Override, ...] = ()
    # Its `[settings]`, where a key is a setting or a kind before it is a param.
    table: tuple[Override, ...] = ()
    # Params that are meant for several rulesets.
    shared: tuple[Override, ...] = ()
    # From `--set` or `params=`, where a key is a param if it can be.
    keys: tuple[Override, ...] = ()

    def split(self, merged: Merged) -> SplitOverrides:
        """Decide which values are for this ruleset's params, and which for its settings."""

        def is_param(given: Override) -> bool:
            return isinstance(merged.named.get(given.key), s.Param)

        params = {given.key: given for given in self.params}
        settings: dict[str, Override] = {}
        for given, is_for_a_param in [
            *((given, is_param(given) and not _can_be_a_setting(given)) for given in self.table),
            *((given, True) for given in self.shared if is_param(given)),
            *((given, names_a_param(given, merged.named)) for given in self.keys),
        ]:
            settings.pop(given.key, None)
            (params if is_for_a_param else settings)[given.key] = given
        return SplitOverrides(params, tuple(settings.values()))


def names_a_param(given: Override, named: Mapping[str, s.Named]) -> bool:
    """Whether the value is for a param. If a setting has the same name, its type decides."""
    param = named.get(given.key)
    if not isinstance(param, s.Param):
        return False
    takes = bool if isinstance(param.value, s.Name) else int
    return type(given.value) is takes or given.key not in KEYS


def _can_be_a_setting(given: Override) -> bool:
    """Whether the key names a setting. A number or a truth is for none that takes only words."""
    takes_words = given.key not in (*NUMBER_SETTINGS, *TRUTH_SETTINGS, FLEET)
    return given.key in KEYS and not (takes_words and isinstance(given.value, int))


def names_a_kind(given: Override, named: Mapping[str, s.Named]) -> bool:
    """Whether a value that is for no param is a kind's count, as it is if no setting takes it."""
    return isinstance(named.get(given.key), s.Kind) and not _can_be_a_setting(given)


def of_layouts(settings: Iterable[Override], named: Mapping[str, s.Named]) -> list[str]:
    """The settings that bear on layouts, so all but those of `shots`, as `--set` takes them."""

    def text(value: Any) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    kept = (
        given
        for given in settings
        if given.key not in SETTINGS["shots"] or names_a_kind(given, named)
    )
    return sorted(f"{given.key}={text(given.value)}" for given in kept)


def is_number(value: Any) -> bool:
    return type(value) is int and abs(value) <= limits.LARGEST


def apply(settings: Sequence[Override], merged: Merged, scope: Scope) -> None:
    """Lay the settings over `merged`. `fleet` goes first, as it makes kinds that others count."""
    overlay, keys = Overlay(merged, scope), {given.key for given in settings}
    kinds = {kind.name.word for kind in merged.of(s.Kind)}
    for given in sorted(settings, key=lambda given: given.key != FLEET):
        try:
            if given.key == FLEET:
                statements = _fleet(given, merged)
            elif given.key in KEYS and not names_a_kind(given, merged.named):
                statements = [_setting(given), *_fitted_labels(given, merged, keys)]
            else:
                statements = _count(given, merged, kinds)
        except RuleError as error:
            scope.report(*error.diagnostics)
            continue
        undecided = merged.clashes.get(("name", given.key))
        for node in statements:
            overlay.add(node, {})
        if undecided and not _is_only_about_the_count(undecided):
            merged.clashes["name", given.key] = undecided
        if given.key == FLEET:
            # The decoys come after the new ships, as they came after the old.
            for kind in filter(is_decoy, merged.of(s.Kind)):
                merged.named[kind.name.word] = merged.named.pop(kind.name.word)


def decide_params(keys: Iterable[str], merged: Merged) -> None:
    """Clear each clash that is only over the value of a param which is given from outside."""
    for key in keys:
        nodes = [node for _, node in merged.clashes.get(("name", key), ())]
        if nodes and all(isinstance(node, s.Param) for node in nodes):
            blank = {"value": s.Number(span=nodes[0].span, value=0)}
            if len({Printer().line(node.model_copy(update=blank)) for node in nodes}) == 1:
                del merged.clashes["name", key]


def _ships_of(value: Any) -> list[int | Shape] | None:
    """The ships that a value of `fleet` gives, if it is one: lengths, or a puzzle's shapes."""
    ships = list(value) if isinstance(value, list | tuple) else [value]
    return ships if ships and all(is_number(n) or isinstance(n, Shape) for n in ships) else None


def _refusal(given: Override, takes: str) -> RuleError:
    return RuleError.at(given.span, f"`{given.key}` takes {takes}, not {as_text(given.value)}")


def _setting(given: Override) -> s.Setting:
    key, value, span = given
    words = [word for word in CHOICES.get(key, ()) if key not in TRUTH_SETTINGS]
    if key in NUMBER_SETTINGS and is_number(value):
        written: s.Expr = s.Number(span=span, value=value)
    elif key in TRUTH_SETTINGS and type(value) is bool:
        written = s.Name(span=span, word=str(value).lower())
    elif type(value) is str and value in words:
        written = s.Name(span=span, word=value)
    else:
        takes = ["a whole number"] if key in NUMBER_SETTINGS else []
        takes += ["true", "false"] if key in TRUTH_SETTINGS else [f"`{word}`" for word in words]
        raise _refusal(given, listing(takes, "or"))
    return s.Setting(span=span, name=s.Name(span=span, word=key), value=written)


def _fitted_labels(given: Override, merged: Merged, keys: Container[str]) -> list[s.Setting]:
    """If `width` or `height` shrinks a board whose file lists its labels, keep the first ones."""
    axis = _AXES.get(given.key)
    if not axis or axis in keys or not (old := merged.settings.get(axis)):
        return []
    if not isinstance(old.value, s.Text | s.Texts) or not 0 < given.value <= limits.SIDE:
        return []
    field = "value" if isinstance(old.value, s.Text) else "items"
    labels = getattr(old.value, field)
    if given.value > len(labels):
        message = f"{old.span} has labels for only {plural(len(labels), axis[:-1])}"
        raise RuleError.at(given.span, message, f'also set `{axis}` to "letters" or "numbers"')
    fewer = old.value.model_copy(update={field: labels[: given.value]})
    return [old.model_copy(update={"value": fewer})]


def _option(span: Span, word: str, number: int) -> s.Option:
    return s.Option(span=span, word=word, values=(s.Number(span=span, value=number),))


def _without_count(kind: s.Kind) -> s.Kind:
    return kind.model_copy(update={"options": tuple(o for o in kind.options if o.word != "count")})


def _count(given: Override, merged: Merged, kinds: Container[str]) -> list[s.Node]:
    """The statement that sets a kind's count. `kinds` are those that the files have."""
    if not isinstance(kind := merged.named.get(given.key), s.Kind):
        if given.key in kinds and given.value != 0:
            hint = "put its length into `fleet`"
            raise RuleError.at(given.span, f"`fleet` has taken the place of `{given.key}`", hint)
        return []
    if not is_number(given.value):
        raise _refusal(given, "a whole number of ships")
    options = (*_without_count(kind).options, _option(given.span, "count", given.value))
    return [kind.model_copy(update={"options": options})]


def _is_only_about_the_count(clash: Clash) -> bool:
    kinds = [node for _, node in clash if isinstance(node, s.Kind)]
    others = {Printer().line(_without_count(kind)) for kind in kinds}
    return len(kinds) == len(clash) and len(others) == 1


def is_decoy(kind: s.Kind) -> bool:
    return any(option.word == "decoy" for option in kind.options)


def _is_surely_a_ship(kind: s.Kind, merged: Merged) -> bool:
    """Whether the kind is no decoy, and no entry that clashes over it makes it anything else."""
    rivals = (node for _, node in merged.clashes.get(("name", kind.name.word), ()))
    given = [node for node in (kind, *rivals) if not isinstance(node, s.Drop)]
    return all(isinstance(node, s.Kind) and not is_decoy(node) for node in given)


def _kind(span: Span, ship: int | Shape, index: int, count: int) -> s.Kind:
    """A straight ship is named after its length, and any other after its place in the fleet."""
    if isinstance(ship, Shape):
        rows = s.Texts(span=span, items=tuple(s.Text(span=span, value=row) for row in ship.rows()))
        name, shape = f"piece{index + 1}", s.Option(span=span, word="shape", values=(rows,))
    else:
        name, shape = f"ship{ship}", _option(span, "line", ship)
    options = (_option(span, "count", count),) if count > 1 else ()
    return s.Kind(span=span, name=s.Name(span=span, word=name), shapes=(shape,), options=options)


def _fleet(given: Override, merged: Merged) -> list[s.Node]:
    """Statements that replace all kinds but decoys by ships of the given lengths or shapes."""
    if not (fleet := _ships_of(given.value)):
        raise _refusal(given, "the lengths of the ships, such as [5, 4, 3, 3, 2]")
    span = given.span
    ships = [_kind(span, ship, n, count) for n, (ship, count) in enumerate(Counter(fleet).items())]
    old = (kind.name for kind in merged.of(s.Kind) if _is_surely_a_ship(kind, merged))
    return [*(s.Drop(span=span, name=name, is_event=False) for name in old), *ships]
