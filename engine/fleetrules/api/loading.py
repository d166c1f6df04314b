"""The public functions that load rulesets, list those on offer, and format a rule file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from fleetrules.api.recipes import (
    Params,
    chosen_sources,
    distributed,
    from_config,
    overrides_from,
    refuse_misspelt,
    rules_from,
)
from fleetrules.api.rules import Rules
from fleetrules.config import Config, from_environment
from fleetrules.language.formatter import formatted
from fleetrules.language.overrides import Overrides
from fleetrules.language.resolve import Recipe
from fleetrules.language.sources import Choice, Finder, StrPath, from_text
from fleetrules.proofs.options import offered


def load(
    ruleset: Choice | None = None,
    *,
    params: Params | None = None,
    shared: Params | None = None,
    paths: Iterable[StrPath] = (),
    config: StrPath | Config | None = None,
) -> Rules:
    """A ruleset by name or path, or a game and its house rules, as a list or as `"a+b+c"`.

    With no ruleset given, it is chosen as the command line does: by FLEETRULES_RULESET, or the
    nearest config file, or else `classic`. `config` is a config, or its file, to use in any case.
    `params` has values for params, settings and the counts of kinds. `shared` are params meant for
    several rulesets, of which this one takes those that it has. `paths` are folders that are
    searched for names before the built-ins.
    """
    (rules,) = _load_all([ruleset], params, shared, paths, config)
    return rules


def load_all(
    rulesets: Sequence[Choice | None],
    *,
    params: Params | None = None,
    paths: Iterable[StrPath] = (),
    config: StrPath | Config | None = None,
) -> list[Rules]:
    """Several rulesets, as `load` gives each, with one set of `params` for them all.

    A key that any of them has as a param, or else as a kind, goes only to those that have it.
    """
    return _load_all(rulesets, params, None, paths, config)


def _load_all(
    rulesets: Sequence[Choice | None],
    params: Params | None,
    shared: Params | None,
    paths: Iterable[StrPath],
    config: StrPath | Config | None,
) -> list[Rules]:
    if not isinstance(config, Config):
        config = Config.read(config) if config is not None or None in rulesets else Config()
    finder = Finder((*map(Path, paths), *config.paths))
    overrides = from_config(config, str(config.file or "the config"))._replace(
        shared=overrides_from(shared)
    )
    recipes = [
        Recipe(chosen_sources(wanted, config, finder), finder, overrides) for wanted in rulesets
    ]
    loaded = list(map(rules_from, distributed(params, recipes)))
    for wanted, rules in zip(rulesets, loaded, strict=True):
        refuse_misspelt(config, rules, is_its_own=wanted is None and not from_environment())
    return loaded


def loads(text: str, *, params: Params | None = None, paths: Iterable[StrPath] = ()) -> Rules:
    """A ruleset from its text. A path after `extends` is taken from the current folder."""
    finder = Finder(tuple(map(Path, paths)))
    return rules_from(
        Recipe((from_text(text, "<text>"),), finder, Overrides(keys=overrides_from(params)))
    )


def catalogue(paths: Iterable[StrPath] = ()) -> list[str]:
    """The names that `load` knows: the built-ins, the house rules, and those in `paths`."""
    return sorted(Finder(tuple(map(Path, paths))).catalogue())


def house_rules(paths: Iterable[StrPath] = ()) -> list[str]:
    """The names in the `catalogue` that are house rules, to add to a game."""
    return [rule.name for rule in offered(Finder(tuple(map(Path, paths))))]


def format_rules(text: str, *, file: str = "<text>") -> str:
    """The text in the standard layout, with its comments and meaning. Messages call it `file`."""
    return formatted(from_text(text, file))
