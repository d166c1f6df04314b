"""Finding, loading and formatting rulesets."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from fleetrules import limits
from fleetrules.api.rules import Rules
from fleetrules.compile.compiled import Compiled
from fleetrules.config import DEFAULT, Config, from_environment
from fleetrules.errors import InputError
from fleetrules.language.formatter import formatted
from fleetrules.language.resolve import resolve
from fleetrules.language.sources import Finder, from_text
from fleetrules.params import refuse_unknown
from fleetrules.spans import Source
from fleetrules.wording import shorten, suggest

StrPath = str | os.PathLike[str]
Params = Mapping[str, int]


def load(
    ruleset: StrPath | None = None,
    *,
    params: Params | None = None,
    shared: Params | None = None,
    paths: Iterable[StrPath] = (),
    config: StrPath | Config | None = None,
) -> Rules:
    """A ruleset by name or path. `paths` are folders searched for names before the built-ins.

    With no ruleset given, it is chosen as the command line does: by FLEETRULES_RULESET, or the
    nearest config file, or else `classic`. `config` is a config, or its file, to use in any case.
    `shared` are params meant for several rulesets, of which this one takes those that it has.
    """
    if not isinstance(config, Config):
        config = Config.read(config) if config is not None or ruleset is None else Config()
    rules = configured(ruleset, config, merged(shared, params), tuple(map(Path, paths)))
    refuse_unknown(params or {}, [rules])
    return rules


def loads(text: str, *, params: Params | None = None, paths: Iterable[StrPath] = ()) -> Rules:
    """A ruleset from its text. A path after `extends` is taken from the current folder."""
    rules = built(from_text(text, "<text>"), Finder(tuple(map(Path, paths))), merged(params))
    refuse_unknown(params or {}, [rules])
    return rules


def catalogue(paths: Iterable[StrPath] = ()) -> list[str]:
    """The names that `load` knows."""
    return sorted(Finder(tuple(map(Path, paths))).catalogue())


def format_rules(text: str, *, file: str = "<text>") -> str:
    """The text in the standard layout, with its comments and meaning. Messages call it `file`."""
    return formatted(from_text(text, file))


def merged(*layers: Params | None) -> Params:
    """Later params outrank earlier ones. All that a caller gives pass through here."""
    params = {name: value for layer in layers for name, value in (layer or {}).items()}
    for name, value in params.items():
        if type(value) is not int or abs(value) >= 10**limits.DIGITS:
            limit = f"within the limit of {limits.DIGITS} digits"
            raise InputError(f"the param `{shorten(name)}` must be a whole number {limit}")
    return params


def built(source: Source, finder: Finder, params: Params) -> Rules:
    return Rules(Compiled(resolve(source, finder, params)))


def configured(
    wanted: StrPath | None,
    config: Config,
    params: Params,
    folders: tuple[Path, ...] = (),
) -> Rules:
    """A config file's params must all fit its own ruleset; another takes those that it has.

    A near miss of one of the other's params is still refused.
    """
    finder = Finder((*folders, *config.paths))
    environment = from_environment() if wanted is None else None
    chosen = next(x for x in (wanted, environment, config.ruleset, DEFAULT) if x is not None)
    by_config = wanted is None and environment is None
    try:
        source = finder.find(chosen)
    except InputError as error:
        origin = "" if wanted is not None else "FLEETRULES_RULESET" if environment else config.file
        raise InputError(f"{origin}: {error}" if origin else str(error)) from None
    rules = built(source, finder, merged(config.params, params))
    unset = rules.params.keys() - config.params.keys()
    meant = {k: v for k, v in config.params.items() if by_config or suggest(k, unset)}
    refuse_unknown(meant, [rules], f"{config.file}: ")
    return rules
