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
    """Load a ruleset by its name or its path, or a game together with its house rules.

    >>> import fleetrules
    >>> fleetrules.load("classic+salvo", params={"width": 8}).width
    8

    - `ruleset` is a name from the `catalogue`, a path, or several of those as a list or as
      `"a+b+c"`. Without it, the ruleset is chosen as the command chooses it: by
      `FLEETRULES_RULESET`, or by the nearest config file, or else it is `classic`.
    - `params` gives values to params, to settings and to the counts of kinds. A key that is none of
      those is an error. docs/combining.md lists the settings.
    - `shared` has params that are meant for several rulesets. This one takes those that it has.
    - `paths` are folders in which to look for names, before the built-ins.
    - `config` is a `Config`, or its file, to use even if a `ruleset` is given.

    It raises `RuleError` if the rules do not load. It reads any file that a name or an `extends`
    points to, so use a `Shelf` for names and text that come from strangers.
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
    """Load several rulesets as `load` does, with one set of `params` for them all.

    A key that some of them declare, as a param or else as a kind, goes only to those.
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
    """Load a ruleset from the text of a rule file.

    `params` and `paths` are as for `load`. A path after `extends` starts from the current folder.
    """
    finder = Finder(tuple(map(Path, paths)))
    return rules_from(
        Recipe((from_text(text, "<text>"),), finder, Overrides(keys=overrides_from(params)))
    )


def catalogue(paths: Iterable[StrPath] = ()) -> list[str]:
    """List the names that `load` knows: the built-ins, the house rules, and those in `paths`."""
    return sorted(Finder(tuple(map(Path, paths))).catalogue())


def house_rules(paths: Iterable[StrPath] = ()) -> list[str]:
    """List the names in the `catalogue` that are house rules, which can be added to a game."""
    return [rule.name for rule in offered(Finder(tuple(map(Path, paths))))]


def format_rules(text: str, *, file: str = "<text>") -> str:
    """Put the text of a rule file in the standard layout, as `fleetrules fmt` does.

    It keeps the comments and the meaning. `file` is what an error message calls the text.
    """
    return formatted(from_text(text, file))
