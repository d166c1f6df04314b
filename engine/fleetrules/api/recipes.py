"""Turns the arguments of `load` into recipes, and recipes into `Rules`.

A `Recipe` is all that a ruleset is loaded from: its files, and the *overrides*, which are values
for params and settings that come from a caller or a config. This file decides which files are meant
and which ruleset gets which override, and refuses an override that names nothing.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from fleetrules.api.rules import Rules
from fleetrules.compile.compiled import Compiled
from fleetrules.config import DEFAULT, Config, from_environment, overrides_of
from fleetrules.errors import InputError, RuleError
from fleetrules.language.overrides import KEYS, Override, Overrides, names_a_kind, names_a_param
from fleetrules.language.resolve import Recipe, names_in, resolve
from fleetrules.language.sources import Choice, Finder
from fleetrules.model import syntax as s
from fleetrules.proofs.options import offered
from fleetrules.spans import Source
from fleetrules.wording import choices, is_typo, listing, shorten, suggest

Params = Mapping[str, Any]


def overrides_from(values: Params | None) -> tuple[Override, ...]:
    """The overrides for a caller's `params`."""
    if not all(isinstance(key, str) for key in values or {}):
        raise InputError("the name of a param or a setting is text")
    return tuple(Override.given(key, value) for key, value in (values or {}).items())


def from_config(config: Config, file: str) -> Overrides:
    """The overrides of a config's `[params]` and `[settings]`. Messages call the config `file`."""
    return Overrides(*(overrides_of(config, table, file) for table in ("params", "settings")))


def chosen_sources(wanted: Choice | None, config: Config, finder: Finder) -> tuple[Source, ...]:
    """The files of the ruleset that is wanted, or else of the environment's or the config's."""
    if wanted is not None:
        return finder.find_each(wanted)
    environment = from_environment()
    try:
        return finder.find_each(
            next(x for x in (environment, config.ruleset, DEFAULT) if x is not None)
        )
    except InputError as error:
        origin = "FLEETRULES_RULESET" if environment else config.file
        raise InputError(f"{origin}: {error}" if origin else str(error)) from None


def rules_from(recipe: Recipe) -> Rules:
    """Loads a recipe. Each of the caller's overrides must name a param, a setting or a kind."""
    ruleset = resolve(recipe)
    rules = Rules(Compiled(ruleset), recipe=recipe._replace(parents=tuple(ruleset.parents.items())))
    for values in (recipe.overrides.table, recipe.overrides.keys):
        spacing = {
            v.key: v.span for v in values if v.key in ("touch", "gap") and v.key not in rules.params
        }
        if len(spacing) > 1:
            raise RuleError.at(spacing["gap"], "give `touch` or `gap`, not both")
    refuse_unknown([given.key for given in recipe.overrides.keys], [rules])
    return rules


def distributed(values: Params | None, recipes: Sequence[Recipe]) -> list[Recipe]:
    """The recipes, each with those of the values that are meant for it.

    A key that any recipe declares as a param goes only to those that do, and the name of a kind
    likewise. A recipe's own overrides outrank these values.
    """
    common = overrides_from(values)
    declared = [names_in(recipe) if common and len(recipes) > 1 else {} for recipe in recipes]

    def is_for(value: Override, named: Mapping[str, s.Named]) -> bool:
        if any(names_a_param(value, other) for other in declared):
            return names_a_param(value, named)
        if any(names_a_kind(value, other) for other in declared):
            return names_a_kind(value, named)
        return True

    found = []
    for recipe, named in zip(recipes, declared, strict=True):
        keys = (*(value for value in common if is_for(value, named)), *recipe.overrides.keys)
        found.append(recipe._replace(overrides=recipe.overrides._replace(keys=keys)))
    return found


def _kinds(rules: Rules) -> list[str]:
    return [kind.name for kind in rules._compiled.kinds]


def refuse_unknown(keys: Collection[str], loaded: Sequence[Rules], origin: str = "") -> None:
    """Each key must be a setting, or a param or a kind of one of the rulesets."""
    known = [*(name for rules in loaded for name in (*rules.params, *_kinds(rules))), *KEYS]
    for key in (key for key in keys if key not in known):
        # `fleet` takes kinds away, and a count of 0 for one of those is no mistake.
        recipes = (rules._recipe for rules in loaded)
        if not any(isinstance(names_in(recipe).get(key), s.Kind) for recipe in recipes):
            owners = listing([rules.name for rules in loaded], "or")
            message = f"no param, setting or ship kind named `{shorten(key)}` in {owners}"
            hint = choices(key, known)
            if not suggest(key, known) and _is_a_house_rule(key, loaded[0]):
                hint = f"a house rule goes after the game, as in `classic+{key}`"
            raise InputError(f"{origin}{message}; {hint}")


def _is_a_house_rule(name: str, rules: Rules) -> bool:
    return any(rule.name == name for rule in offered(rules._recipe.finder))


def refuse_misspelt(config: Config, rules: Rules, is_its_own: bool) -> None:
    """Raises InputError for a key of the config that seems to be a mistake.

    If the rules are the config's own choice, every key must name something in them. Other rules
    ignore the keys that they lack, unless one is a typo of their own params or of a setting.
    """
    unset, origin = rules.params.keys() - config.params.keys(), f"{config.file}: "
    for key in (key for key in config.params if key not in rules.params):
        if is_its_own or suggest(key, unset):
            is_setting = key in KEYS or key in _kinds(rules)
            hint = "it goes in [settings]" if is_setting else choices(key, rules.params)
            raise InputError(f"{origin}no param named `{shorten(key)}` in {rules.name}; {hint}")
    meant = [k for k in config.settings if is_its_own or any(is_typo(k, name) for name in KEYS)]
    refuse_unknown(meant, [rules], origin)
