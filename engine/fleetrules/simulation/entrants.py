"""Finds the bots of a simulation: built-in ones, functions, and those named `module:function`."""

import importlib
import os
import sys
import traceback
from operator import attrgetter
from types import ModuleType
from typing import NamedTuple

from fleetrules.errors import InputError
from fleetrules.play.bots import BOTS, Bot
from fleetrules.wording import choices, shorten, suggest

# Enough of an exception's text to tell what went wrong, where it may be a whole board or array.
_LONGEST_CAUSE = 300


class Entrant(NamedTuple):
    """A bot in a form that can be sent to another process, which imports it there if need be."""

    name: str
    # The bot itself, if the caller gave a function.
    function: Bot | None = None
    # The folder that was current, if the bot is named by its module.
    folder: str | None = None

    @property
    def is_built_in(self) -> bool:
        return self.function is None and self.folder is None

    @property
    def file(self) -> str | None:
        """The file of the bot's module, if the bot is named by its module."""
        module = sys.modules.get(self.name.rpartition(":")[0])
        return getattr(module, "__file__", None)

    def bot(self) -> Bot:
        if self.function is not None:
            return self.function
        return BOTS[self.name] if self.folder is None else _imported(self.name, self.folder)


def entrant_of(bot: str | Bot) -> Entrant:
    """The entrant for a name or a function. A module is imported now, so that it fails early."""
    if callable(bot):
        built_in = next((name for name, function in BOTS.items() if function is bot), None)
        return Entrant(built_in) if built_in else Entrant(_name_of(bot), function=bot)
    if not isinstance(bot, str):
        raise InputError(f"a bot is a name or a function, not {shorten(repr(bot))}")
    if bot in BOTS:
        return Entrant(bot)
    if ":" not in bot:
        hint = suggest(bot, BOTS) or f"{choices(bot, BOTS)}, or your own as `module:function`"
        raise InputError(f"no bot named `{shorten(bot)}`; {hint}")
    entrant = Entrant(bot, folder=os.getcwd())
    entrant.bot()
    return entrant


def _name_of(bot: Bot) -> str:
    function = getattr(bot, "func", bot)  # A `functools.partial` is named after its function.
    return getattr(function, "__name__", type(function).__name__)


def _imported(name: str, folder: str) -> Bot:
    module_name, _, function_name = name.rpartition(":")
    refusal = f"cannot load the bot `{shorten(name, 100)}`"
    if module_name.endswith(".py") or not module_name or not function_name:
        raise InputError(
            f"{refusal}: name a module and a function, as in `mybot:aim` for `aim` in mybot.py, "
            "or `bots.mine:aim` for that in bots/mine.py"
        )
    try:
        module = _IMPORTER.module(module_name, folder)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(
            f"{error.name}."
        ):
            cause = f"there is no module `{error.name}` in the current folder or on Python's path"
            raise InputError(f"{refusal}: {cause}") from None
        raise InputError(f"{refusal}: importing it raised {described(error)}") from error
    file = getattr(module, "__file__", None) or f"the module `{module_name}`"
    try:
        bot: Bot = attrgetter(function_name)(module)
    except AttributeError:
        cause = f"{refusal}: {file} has no `{shorten(function_name)}`"
        hint = suggest(function_name, dir(module))
        raise InputError(f"{cause}; {hint}" if hint else cause) from None
    if not callable(bot):
        raise InputError(f"{refusal}: `{function_name}` in {file} is no function")
    return bot


class _Importer:
    """Imports bots' modules from one folder at a time.

    That folder stays at the end of Python's path. There a bot still finds the files beside it, and
    none of them can take the place of a module that this program imports later.
    """

    _folder: str | None = None
    # How things stood before the first import from the folder.
    _was_on_path = True
    _older_modules: frozenset[str] = frozenset()

    def module(self, name: str, folder: str) -> ModuleType:
        """Import a module, looking in the folder first."""
        if folder != self._folder:
            self._forget_folder()
            self._folder, self._was_on_path = folder, folder in sys.path
            self._older_modules = frozenset(sys.modules)
        importlib.invalidate_caches()
        sys.path.insert(0, folder)
        try:
            return importlib.import_module(name)
        finally:
            sys.path.remove(folder)
            if folder not in sys.path:
                sys.path.append(folder)

    def _forget_folder(self) -> None:
        """Unloads the last folder's modules, so that its `mybot` is not taken for the next's."""
        if self._folder is None:
            return
        if not self._was_on_path and self._folder in sys.path:
            sys.path.remove(self._folder)
        for name in sys.modules.keys() - self._older_modules:
            parts = name.split(".")
            stem = os.path.join(self._folder, *parts)
            files = f"{stem}.py", os.path.join(stem, "__init__.py")
            is_new_package = parts[0] not in self._older_modules
            if is_new_package and getattr(sys.modules[name], "__file__", None) in files:
                del sys.modules[name]


_IMPORTER = _Importer()


def described(error: BaseException) -> str:
    """An exception from a user's code as one line, with the place in their file that raised it."""
    text = shorten(" ".join(str(error).split()), _LONGEST_CAUSE)
    cause = f"{type(error).__name__}: {text}" if text else type(error).__name__
    ours = (os.path.dirname(__file__), os.path.dirname(importlib.__file__), "<frozen ")
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(ours)
    ]
    if not frames:
        return cause
    last = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    return f"{cause} ({os.path.basename(last.filename)}:{last.lineno})"
