"""Writes values from outside the rule files as statements, so that a rule file can hold them.

The playground uses this to show a configured ruleset as a file that extends its rule files.
"""

import contextlib

from fleetrules.language import overrides
from fleetrules.language.extends import merge
from fleetrules.language.printer import Printer
from fleetrules.language.resolve import Recipe
from fleetrules.language.scope import Scope, TooManyMistakes
from fleetrules.model import syntax as s
from fleetrules.model.words import SETTINGS


def restated(recipe: Recipe) -> str:
    """The statements for the recipe's params, settings and counts. It is empty if it has none."""
    with contextlib.suppress(TooManyMistakes):
        return _restated(recipe)
    return ""


def _restated(recipe: Recipe) -> str:
    scope = Scope()
    merged = merge(recipe.sources, recipe.finder, scope)
    old_kinds, old_settings = list(merged.of(s.Kind)), dict(merged.settings)
    values, settings = recipe.overrides.split(merged)
    overrides.apply(settings, merged, scope)

    span = merged.header.span
    params = [param for param in merged.of(s.Param) if param.name.word in values]
    statements: list[s.Node] = [*params]
    if any(given.key == overrides.FLEET for given in settings):
        # The decoys are dropped and given again too, so that they come after the new ships.
        statements += [s.Drop(span=span, name=kind.name, is_event=False) for kind in old_kinds]
        old_kinds = []
    changed = {n: node for n, node in merged.settings.items() if node != old_settings.get(n)}
    blocks: dict[str, list[s.Node]] = {
        word: [changed[name] for name in SETTINGS.get(word, ()) if name in changed]
        for word in ("board", "fleet", "adjacency", "shots")
    }
    blocks["fleet"] += [kind for kind in merged.of(s.Kind) if kind not in old_kinds]
    for word, entries in blocks.items():
        if entries:
            statements.append(s.Block(span=span, word=word, entries=tuple(entries)))
    rewritten = {p.value.span: overrides.as_text(values[p.name.word].value) for p in params}
    return Printer(rewritten=rewritten).file(statements) if statements else ""
