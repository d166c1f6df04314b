"""`fleetrules play`: a person plays in the terminal, with a bot in each other seat.

This file reads the moves, prints the view's log and saves the game. `seas.py` draws the boards,
`advice.py` says where to aim, and `placing.py` has the dialogue of `--place`.
"""

import contextlib
import os
import random
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from fleetrules import (
    FleetrulesError,
    Game,
    InputError,
    LogEntry,
    RuleError,
    Rules,
    View,
    bot,
    hint,
    limits,
)
from fleetrules.cli import advice
from fleetrules.cli import options as o
from fleetrules.cli.output import remark, say, searching, working
from fleetrules.cli.placing import Placing
from fleetrules.cli.seas import DECOY, Seas
from fleetrules.cli.seating import Seating
from fleetrules.wording import numbered, plural

_QUIT = ("quit", "exit")
_COMMANDS = (*_QUIT, "save", "moves", "hint", "help", "rules", "resign")
# The types of the entries that are printed in bold.
_OUTCOMES = ("last_turn", "out", "resign", "end")
_HOW_TO_AIM = {
    "chosen": "The number in front is the player to fire at; `moves N` lists those at player N.",
    "next": "You fire at your next rival, whose sea is marked as the target.",
    "all": "Each call strikes the seas of all your rivals.",
}
# A seed that is left to chance is below this. It is saved with the game, and stays easy to type.
# It is for the fleets and the bots. Only a seed that the person gives also decides the dice.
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
    second: Annotated[bool, Option("--second", help="Move second, as player 1.")] = False,
    player: Annotated[
        int | None, Option("--player", metavar="N", help="Your seat, from 0, which moves first.")
    ] = None,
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
    """Play in the terminal, with a bot in each other seat."""
    if sys.stdin is None:
        raise InputError("standard input is closed, so no move can be read")
    options = {"bot": opponent, "seed": seed, "dice_seed": seed}
    chosen = {name: value for name, value in options.items() if value is not None}
    dice_seed, seed = seed, random.randrange(_RANDOM_SEEDS) if seed is None else seed
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 - it gives `input` line editing
    if place and fleet:
        raise InputError("--place does not go with --fleet")
    if second and player not in (None, 1):
        raise InputError(f"--second means --player 1, so it does not go with --player {player}")
    person = player or int(second)
    if opponent is not None:
        bot(opponent)  # A wrong name is refused before the person places any ship.
    if save:
        _refuse_to_overwrite(save, resume)
        if not os.path.isdir(save.parent):
            raise InputError(f"cannot write {save}: there is no folder {save.parent}")
    if resume:
        if ruleset or fleet or place or second or player is not None or settings:
            raise InputError("a saved game has its own rules, fleets and seats; give only --resume")
        game = Game.load(resume)
    else:
        rules = o.chosen(ruleset, settings, config)
        own_rules, boards = rules.for_player(person), _fleets(rules, person, seed, timeout)
        own = Placing(own_rules, seed, timeout).run() if place else fleet or boards[person]
        if own is None:
            return
        boards[person] = own
        game = Game(rules, *boards, seed=dice_seed)
    game.notes = {"person": person, "bot": "odds", "seed": seed} | game.notes | chosen
    if resume and isinstance(saved_seed := game.notes.get("dice_seed"), int):
        game = game.copy(seed=saved_seed)
    terminal = _TerminalGame(game, save or resume)
    if save:
        _refuse_to_overwrite(save, resume)  # Placing the ships may have taken a while.
        terminal.autosave()
    terminal.run()


def _fleets(rules: Rules, person: int, seed: int, timeout: float) -> list[Any]:
    """A random fleet for each seat."""
    with searching("placing the fleets"):
        *boards, uniform = rules.fleets(seed, timeout=timeout)
    if not uniform:
        remark("Exactly uniform fleets would take too long here, so these are not.")
    if not rules.fleets_differ:
        # So a seed gives the person the same fleet in every seat.
        boards.insert(person, boards.pop(0))
    return boards


def _refuse_to_overwrite(path: Path, own: Path | None) -> None:
    if os.path.lexists(path) and not (own and path.resolve() == own.resolve()):
        raise InputError(f"{path} exists already; choose another name, or go on with --resume")


class _TerminalGame:
    """A game at the terminal. If it has a path, it is saved there after each move."""

    def __init__(self, game: Game, path: Path | None) -> None:
        self._game, self._path = game, path
        person = game.notes["person"]
        self._me = int(person) if person in range(game.rules.players) else 0
        self._seating = Seating(game.view(self._me))
        # With more players, each is called by the number that names them as a target.
        self._names = ("the bot", "the bot") if self._seating.is_for_two else None
        self._seas = Seas(game.rules, self._seating)
        abilities = game.rules.to_json()["shots"]["abilities"]
        # The abilities whose bare name would be taken for a command.
        self._like_commands = [
            each["name"]
            for each in abilities
            if each["name"].lower() in _COMMANDS and not each["aim"]
        ]
        self._bot = bot(str(game.notes["bot"]))
        # What has happened, and is not yet printed.
        self._news: list[LogEntry] = []
        # This is set while the last attempt to save has failed.
        self._has_unsaved_moves = False

    def run(self) -> None:
        game = self._game
        self._greet(game.view(self._me))
        if not game.move_count:
            self._note_news(game.view(self._me).log_with(self._names))
        try:
            self._let_the_bots_move()
            while not game.over and self._ask():
                self._let_the_bots_move()
            if game.over:
                self._seas.draw(game.view(self._me))
        finally:
            self._tell_news()
        if game.over:
            _tell(self._latest()[-1:])
        if self._has_unsaved_moves:
            self._save_before_leaving()
        if not game.over and self._path:
            say(f"Go on with `fleetrules play --resume {self._path}`.")
        elif not game.over:
            say("The game is not saved.")

    def _greet(self, view: View) -> None:
        seating, rules, name = self._seating, self._game.rules.name, self._game.notes["bot"]
        if seating.is_for_two:
            say(f"Playing {rules} against the bot {name}. Type `rules` or `help`.")
        else:
            team = f", in a team with {numbered('player', seating.mates)}" if seating.mates else ""
            say(f"Playing {rules} as player {self._me}{team}.")
            others = numbered("player", seating.others)
            say(f"The bot {name} moves for {others}. Type `rules` or `help`.")
        if self._seas.decoys(view):
            say(f"Your decoys are drawn as {DECOY}.")
        self._explain_names()

    def _explain_names(self) -> None:
        for name in self._like_commands:
            say(f"`{name}` is a command, so type `{name}@` for the ability of that name.")

    def _as_typed(self, move: str) -> str:
        """A move, or a tool's name, in a form that is not taken for a command."""
        return f"{move}@" if move in self._like_commands else move

    def _let_the_bots_move(self) -> None:
        """Make the bots' moves, until it is the person's turn or the game is over."""
        game = self._game
        turns = game.bot_turns(*self._seating.others)
        while self._me not in game.view(self._me).out and (player := next(turns, None)) is not None:
            self._fire(self._bots_move(player))
        if not game.over and game.turn != self._me:
            self._play_on(turns)

    def _play_on(self, turns: Iterable[int]) -> None:
        """Finish a game that the person is out of. Of its many moves, only the exits are told."""
        game = self._game
        self._tell_news()
        say("The bots play on without you.")
        try:
            with working("playing on"):
                for player in turns:
                    game.fire(self._bots_move(player))
                    _tell(entry for entry in self._latest() if entry.type == "out")
        except FleetrulesError:
            # Ctrl-C may stop a move halfway, so the game is not saved after that.
            self.autosave()
            raise
        self.autosave()

    def _bots_move(self, player: int) -> str:
        game = self._game
        rng = random.Random(f"{game.notes['seed']}/{game.move_count}")
        return self._bot(game.view(player), rng)

    def _fire(self, move: str) -> None:
        self._advance(lambda: self._game.fire(move))

    def _advance(self, make_a_move: Callable[[], object]) -> None:
        try:
            make_a_move()
        except RuleError:
            self.autosave()
            raise
        self.autosave()
        self._note_news(self._latest())

    def _latest(self) -> tuple[LogEntry, ...]:
        """The entries that came with the game's last move."""
        return self._game.view(self._me).log_with(self._names, after=self._game.move_count - 1)

    def _note_news(self, entries: Iterable[LogEntry]) -> None:
        """With more than two boards the news waits for them, as they may fill the screen.

        The result always waits for the last boards.
        """
        self._news += (entry for entry in entries if entry.type != "end")
        if self._seating.is_for_two:
            self._tell_news()

    def _tell_news(self) -> None:
        _tell(self._news)
        self._news.clear()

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
        self._seas.draw(view)
        self._tell_news()
        say(" ".join(view.state))
        for line in advice.aims(self._seating, view):
            say(line)
        while True:
            try:
                typed = input(self._prompt(view)).strip()
                word, _, rest = typed.partition(" ")
                if rest.lstrip().startswith("@") and view.allows(typed):
                    word = typed  # It is a move, though its tool may be named like a command.
                if word.lower() in _QUIT:
                    return False
                if word.lower() == "save":
                    self._save_as(rest.strip())
                elif word.lower() == "moves":
                    moves = map(self._as_typed, _moves(view, rest.strip()))
                    say(" ".join(moves) or "None is allowed now.")
                elif typed.lower() == "hint":
                    self._hint(view)
                elif typed.lower() == "rules":
                    say(self._game.rules.describe().rstrip("\n"))
                elif typed.lower() == "resign":
                    self._advance(lambda: self._game.resign(self._me))
                    return True
                elif word.lower() in ("help", "?", ""):
                    self._help(view)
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

    def _hint(self, view: View) -> None:
        best = hint(view)
        move = str(best.move)
        say("Try ", (self._as_typed(move), "bold"), f". {best.text}" if "@" in move else ".")
        for line in advice.likeliest(self._seating, best):
            say(line)

    def _prompt(self, view: View) -> str:
        """The prompt for a move, with the shots, weapons, moves and abilities that are left.

        A tool without `uses` gets no number, since a variable may still limit it.
        """
        abilities = {name: uses for name, uses in view.abilities.items() if view.moves_with(name)}
        left = [
            self._as_typed(name) if uses is None else f"{self._as_typed(name)} ({uses})"
            for name, uses in (view.weapons | view.ship_moves | abilities).items()
        ]
        return f"Your move ({'; '.join([plural(view.shots_left, 'shot'), *left])}): "

    def _help(self, view: View) -> None:
        seating, tools = self._seating, view.weapons | view.ship_moves | view.abilities
        with_tools = list(map(view.moves_with, tools))
        of_a_tool = {move for moves in with_tools for move in moves}
        shots = [move for move in view.legal_moves if move not in of_a_tool]
        examples = ", ".join(self._as_typed(moves[0]) for moves in (shots, *with_tools) if moves)
        say(f"Type a move ({examples}), `hint`, `rules`, `save FILE`, `resign` or `quit`.")
        if not seating.is_for_two:
            say(_HOW_TO_AIM[self._game.rules.target])
        if view.abilities:
            say("An ability takes a shot. If it has a cell, that is in your own sea.")
        self._explain_names()
        say("`moves` lists all that are allowed; `moves NAME`, those of a weapon, move or ability.")
        say(", ".join(f"{mark} {meaning}" for mark, meaning in self._seas.legend(view).items()))


def _moves(view: View, which: str) -> list[str]:
    """The moves that are allowed: all, those with one tool, or those at one player's sea."""
    if re.fullmatch("[0-9]{1,3}", which):
        return view.against(int(which)).legal_moves
    return view.moves_with(which) if which else view.legal_moves


def _tell(entries: Iterable[LogEntry]) -> None:
    for entry in entries:
        say((entry.text, "bold") if entry.type in _OUTCOMES else entry.text)
