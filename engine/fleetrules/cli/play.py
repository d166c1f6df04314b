"""`fleetrules play`: a person plays against a bot in the terminal.

This file reads the moves and saves the game. `narration.py` has the words for what happens, and
`placing.py` the dialogue of `--place`.
"""

import contextlib
import os
import random
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from fleetrules import Game, InputError, RuleError, View, bot, hint, limits
from fleetrules.cli import narration
from fleetrules.cli import options as o
from fleetrules.cli.columns import width
from fleetrules.cli.output import remark, say, searching
from fleetrules.cli.pictures import picture, tell_joins
from fleetrules.cli.placing import Placing

_STYLES = {"X": "bold red", "o": "blue", "~": "dim blue", "#": "bold", "?": "yellow", "^": "green"}
_QUIT = ("quit", "exit")
# A seed that is left to chance is below this. It is saved with the game, and stays easy to type.
_RANDOM_SEEDS = 10**9


def play(
    ruleset: o.Ruleset = None,
    opponent: Annotated[
        str | None, Option("--bot", metavar="NAME", help="random, hunt or odds (the default).")
    ] = None,
    fleet: Annotated[
        Path | None, Option("--fleet", metavar="FILE", help="Your board; by default a random one.")
    ] = None,
    place: Annotated[bool, Option("--place", help="Place your ships one at a time.")] = False,
    second: Annotated[bool, Option("--second", help="Let the bot move first.")] = False,
    save: Annotated[
        Path | None, Option("--save", metavar="FILE", help="Save the game here after each move.")
    ] = None,
    resume: Annotated[
        Path | None,
        Option("--resume", metavar="FILE", help="Go on with a saved game, and keep saving it."),
    ] = None,
    seed: o.Seed = None,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Play against a bot in the terminal."""
    if sys.stdin is None:
        raise InputError("standard input is closed, so no move can be read")
    chosen = {name: x for name, x in (("bot", opponent), ("seed", seed)) if x is not None}
    seed = random.randrange(_RANDOM_SEEDS) if seed is None else seed
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 - it gives `input` line editing
    if place and fleet:
        raise InputError("--place does not go with --fleet")
    if save:
        _refuse_to_overwrite(save, resume)
        if not os.path.isdir(save.parent):
            raise InputError(f"cannot write {save}: there is no folder {save.parent}")
    if resume:
        if ruleset or fleet or place or second or settings:
            raise InputError("a saved game has its own rules and fleets; give only --resume")
        game = Game.load(resume)
    else:
        rules = o.chosen(ruleset, settings, config)
        with searching("placing the fleets"):
            mine, theirs, uniform = rules.fleets(seed, timeout=timeout)
        if not uniform:
            remark("Exactly uniform fleets would take too long here, so these are not.")
        own = Placing(rules, seed, timeout).run() if place else fleet or mine
        if own is None:
            return
        boards = [own, theirs]
        game = Game(rules, *(boards[::-1] if second else boards))
    game.notes = {"person": int(second), "bot": "odds", "seed": seed} | game.notes | chosen
    terminal = _TerminalGame(game, save or resume)
    if save:
        _refuse_to_overwrite(save, resume)  # Placing the ships may have taken a while.
        terminal.autosave()
    terminal.run()


def _refuse_to_overwrite(path: Path, own: Path | None) -> None:
    if os.path.lexists(path) and not (own and path.resolve() == own.resolve()):
        raise InputError(f"{path} exists already; choose another name, or go on with --resume")


class _TerminalGame:
    """A game at the terminal. If it has a path, it is saved there after each move."""

    def __init__(self, game: Game, path: Path | None) -> None:
        self._game, self._path = game, path
        self._me = int(game.notes["person"] == 1)
        self._bot = bot(str(game.notes["bot"]))
        # This is set while the last attempt to save has failed.
        self._has_unsaved_moves = False

    def run(self) -> None:
        game = self._game
        say(f"Playing {game.rules.name} against the bot {game.notes['bot']}. Type `help` for help.")
        if not game.moves:
            _tell(narration.news(game, None, game.view(self._me)))
        self._let_the_bot_move()
        while not game.over and self._ask():
            self._let_the_bot_move()
        if game.over:
            self._draw(game.view(self._me))
            _tell(narration.ending(game, self._me))
        if self._has_unsaved_moves:
            self._save_before_leaving()
        if not game.over and self._path:
            say(f"Go on with `fleetrules play --resume {self._path}`.")
        elif not game.over:
            say("The game is not saved.")

    def _let_the_bot_move(self) -> None:
        game = self._game
        for player in game.bot_turns(1 - self._me):
            rng = random.Random(f"{game.notes['seed']}/{len(game.moves)}")
            self._fire(self._bot(game.view(player), rng))

    def _fire(self, move: str) -> None:
        game, before = self._game, self._game.view(self._me)
        try:
            game.fire(move)
        except RuleError:
            self.autosave()
            raise
        self.autosave()
        _tell(narration.news(game, before, game.view(self._me)))

    def autosave(self) -> None:
        """Save the game, if it has a path. If that fails, play goes on after one warning."""
        if not self._path:
            return
        try:
            self._game.save(self._path)
        except InputError as error:
            if not self._has_unsaved_moves:
                remark(f"{error}. The game goes on; `save FILE` saves it elsewhere.")
            self._has_unsaved_moves = True
        else:
            if self._has_unsaved_moves:
                remark(f"Saved as {self._path} again.")
            self._has_unsaved_moves = False

    def _save_as(self, name: str) -> None:
        path = Path(os.path.expanduser(name)) if name else self._path or Path("game.json")
        _refuse_to_overwrite(path, self._path)
        self._game.save(path)
        self._path, self._has_unsaved_moves = path, False
        say(f"Saved as {path}.")

    def _save_before_leaving(self) -> None:
        """Before moves are lost, try once more, and then ask for another place."""
        self.autosave()
        while self._has_unsaved_moves:
            try:
                typed = input("The game is not saved. Type `save FILE`, or `quit` to lose it: ")
                word, _, rest = typed.strip().partition(" ")
                if word.lower() in _QUIT:
                    break
                if word.lower() == "save":
                    self._save_as(rest.strip())
            except (InputError, UnicodeDecodeError) as error:
                remark(str(error))
            except EOFError:
                say()
                break
        if self._has_unsaved_moves:
            raise InputError(f"the game as it stands could not be saved as {self._path}")

    def _ask(self) -> bool:
        """Ask until the person has moved. False if they leave."""
        view = self._game.view(self._me)
        self._draw(view, narration.limited_reach(view) or ())
        _tell(narration.resources(view))
        while True:
            try:
                typed = input(narration.prompt(view)).strip()
                word, _, rest = typed.partition(" ")
                if word.lower() in _QUIT:
                    return False
                if word.lower() == "save":
                    self._save_as(rest.strip())
                elif word.lower() == "moves":
                    moves = view.moves_with(rest.strip()) if rest else view.legal_moves
                    say(" ".join(moves) or "None is allowed now.")
                elif typed.lower() == "hint":
                    _tell(narration.advice(hint(view)))
                elif word.lower() in ("help", "?", ""):
                    _help(view)
                else:
                    self._fire(typed)
                    return True
            except RuleError:
                raise
            except (InputError, UnicodeDecodeError) as error:
                remark(str(error))
            except EOFError:
                say()
                return False

    def _draw(self, view: View, in_reach: Iterable[str] = ()) -> None:
        geometry = view.geometry
        left = picture(geometry, view.own_chart(), styles=_STYLES)
        right = picture(geometry, view.target_chart(), in_reach, _STYLES, brackets="cyan")
        # On hexagons, every other line is longer.
        sizes = [sum(width(text) for text, _ in line) for line in left]
        title = " Your fleet".ljust(max(sizes) + 4)
        say("\n", (f"{title} Their waters", "bold"))
        for mine, size, theirs in zip(left, sizes, right, strict=True):
            say(*mine, " " * (len(title) - size), *theirs)
        tell_joins(geometry)


def _tell(lines: Iterable[narration.Line]) -> None:
    for line in lines:
        say(*line)


def _help(view: View) -> None:
    sorts = [view.reach, *map(view.moves_with, view.weapons | view.ship_moves)]
    examples = ", ".join(moves[0] for moves in sorts if moves)
    say(f"Type a move ({examples}), `hint`, `save FILE` or `quit`.")
    say("`moves` lists all that are allowed, and `moves NAME` those with one weapon or move.")
    say(", ".join(f"{mark} {meaning}" for mark, meaning in View.LEGEND.items()))
