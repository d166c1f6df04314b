"""Prints the results of `fleetrules simulate`: a table with a column for each, and notes below."""

import math
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Literal, Protocol

from fleetrules import Simulation, Variation
from fleetrules.cli.columns import flush_left, widest
from fleetrules.cli.output import say
from fleetrules.wording import assignment, listing, numbered, percent, plural

# The length of the histogram's longest bar, and the most rows that it has.
_BAR, _BINS = 22, 12
_GAP = "   "

Row = list[str]


class _Interval(Protocol):
    """A figure with its 95% interval. The library's own class for that is not public."""

    @property
    def value(self) -> float: ...

    @property
    def low(self) -> float | None: ...

    @property
    def high(self) -> float | None: ...


def show(results: Sequence[Simulation]) -> None:
    """Prints simulations side by side. All must have been asked for in one call."""
    say(f"{_heading(results)}; 95% intervals in brackets\n")
    rows = [["", *(_column_title(result, results) for result in results)]]
    rows += _solo_rows(results) if results[0].solo else _game_rows(results)
    _print_table(rows)
    if notes := [*_verdicts(results), *_caveats(results)]:
        say("\n", "\n".join(notes))


def _are_for_two(results: Sequence[Simulation]) -> bool:
    return all(len(result.seats) == 2 for result in results)


def _heading(results: Sequence[Simulation]) -> str:
    # With `--swap`, tables of different sizes round the number of games up differently.
    fewest, most = min(r.games for r in results), max(r.games for r in results)
    games = plural(most, "game") if fewest == most else f"{fewest:,} to {most:,} games"
    return f"{games}, {_players(results)}, seed {results[0].seed}"


def _players(results: Sequence[Simulation]) -> str:
    """Which bots played, and how they were seated."""
    first = results[0]
    names = [bot.name for bot in first.bots]
    if first.solo:
        return f"{listing(names)} {'alone' if len(names) == 1 else 'each alone'}"
    if _are_for_two(results):
        return " against ".join(names) + (", seats swapped" if first.swap else "")
    if _has_one_bot(first):
        players = f"{names[0]} in every seat"
    elif _has_a_bot_for_each_team(results):
        players = " against ".join(names)
    else:
        players = f"{listing(names)} in that order"
    return f"{players}, seats rotated" if first.swap else players


def _title(result: Simulation) -> str:
    if isinstance(result, Variation):
        return f"{result.ruleset} with {assignment(result.varied, result.value)}"
    return result.ruleset


def _column_title(result: Simulation, results: Sequence[Simulation]) -> str:
    if not isinstance(result, Variation):
        return result.ruleset
    is_one_ruleset = all(other.ruleset == result.ruleset for other in results)
    title = assignment(result.varied, result.value) if is_one_ruleset else _title(result)
    return f"{title} (fairest)" if result.fairest else title


def _measured(
    interval: _Interval | None, shown: Callable[[float], str], missing: str = "no game was won"
) -> str:
    if interval is None:
        return missing
    if interval.low is None or interval.high is None:
        return f"{shown(interval.value)} (too few games)"
    return f"{shown(interval.value)} ({shown(interval.low)} to {shown(interval.high)})"


def _share(interval: _Interval | None) -> str:
    return _measured(interval, lambda value: f"{percent(value, places=1)}%")


def _median(interval: _Interval | None) -> str:
    return _measured(interval, "{:g}".format)


def _bot_names(result: Simulation) -> list[str]:
    """The bots' names. Those that are the same are numbered."""
    names = [bot.name for bot in result.bots]
    return [
        f"{name} {names[: at + 1].count(name)}" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]


def _has_one_bot(result: Simulation) -> bool:
    return len({bot.name for bot in result.bots}) == 1


def _has_a_bot_for_each_team(results: Sequence[Simulation]) -> bool:
    return all(len(result.bots) == len(result.teams) for result in results)


def _game_rows(results: Sequence[Simulation]) -> Iterator[Row]:
    first, is_varied = results[0], any(isinstance(result, Variation) for result in results)
    has_draws = any(result.draws.value for result in results)
    if _are_for_two(results):
        yield ["first player wins", *(_share(result.first_wins) for result in results)]
        if is_varied and has_draws:
            yield ["  of the games won", *(_share(result.balance) for result in results)]
        shows_bots = first.swap or not _has_one_bot(first)
    else:
        yield from _team_rows(results, is_varied and has_draws)
        shows_bots = first.swap and not _has_one_bot(first)
    yield ["draws", *(_share(result.draws) for result in results)]
    if shows_bots:
        for at, name in enumerate(_bot_names(first)):
            yield [f"{name} wins", *(_share(result.bots[at].wins) for result in results)]
            yield ["  median shots", *(_median(result.bots[at].shots_to_win) for result in results)]
    yield ["median shots to win", *(_median(result.shots_to_win) for result in results)]
    if not is_varied:
        yield from _histogram_rows(results)


def _team_rows(results: Sequence[Simulation], shows_balance: bool) -> Iterator[Row]:
    """The wins of each team, or of each player. A column is blank below its last one."""
    first, nouns = results[0], sorted({_noun(result) for result in results})
    names_bots = not (first.swap or _has_one_bot(first)) and _has_a_bot_for_each_team(results)
    for number in range(max(len(result.teams) for result in results)):
        teams = [r.teams[number] if number < len(r.teams) else None for r in results]
        bot = f" ({first.bots[number].name})" if names_bots else ""
        title = f"{listing(nouns, 'or')} {number}{bot} wins"
        yield [title, *(_share(team.wins) if team else "" for team in teams)]
        if shows_balance:
            yield ["  of the games won", *(_share(team.balance) if team else "" for team in teams)]
    yield ["an even share", *(f"{percent(_even_share(r), places=1)}%" for r in results)]


def _noun(result: Simulation) -> str:
    """What wins a game under these rules."""
    return "team" if len(result.teams) < len(result.seats) else "player"


def _solo_rows(results: Sequence[Simulation]) -> Iterator[Row]:
    names = _bot_names(results[0])
    for at, name in enumerate(names):
        bots = [result.bots[at] for result in results]
        yield [f"{name} wins", *(_share(bot.wins) for bot in bots)]
        yield ["  median shots", *(_median(bot.shots_to_win) for bot in bots)]
        yield ["  mean shots", *(_measured(bot.mean_shots, "{:.2f}".format) for bot in bots)]
    if len(names) > 1:
        cells = (_measured(r.difference, "{:+.2f}".format, "no fleet in common") for r in results)
        yield [f"difference, {names[0]} less {names[1]}", *cells]


def _histogram_rows(results: Sequence[Simulation]) -> Iterator[Row]:
    if not (shots := [count for result in results for count in result.histogram]):
        return
    step = (max(shots) - min(shots)) // _BINS + 1
    bins = [range(low, low + step) for low in range(min(shots), max(shots) + 1, step)]
    counts = [[sum(r.histogram.get(s, 0) for s in span) for r in results] for span in bins]
    tallest = max(map(max, counts))
    for span, row in zip(bins, counts, strict=True):
        label = f"{span[0]} to {span[-1]}" if step > 1 else f"{span[0]}"
        bars = (f"{'█' * math.ceil(_BAR * games / tallest)} {games}".strip() for games in row)
        yield [f"  won in {label}", *bars]


def _print_table(rows: list[Row]) -> None:
    """Prints the rows. Columns that the terminal has no room for go in another table below."""
    widths = [widest(column) for column in zip(*rows, strict=True)]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else math.inf
    # The columns of each table. Each repeats column 0, which has the rows' titles.
    parts = [[0, 1]]
    for column in range(2, len(widths)):
        if sum(widths[at] + len(_GAP) for at in parts[-1]) + widths[column] > room:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        if part is not parts[0]:
            say()
        for number, row in enumerate(rows):
            text = _GAP.join(flush_left(row[at], widths[at]) for at in part).rstrip()
            say((text, "" if number else "bold"))


def _verdicts(results: Sequence[Simulation]) -> Iterator[str]:
    """What the figures say of fairness, for each ruleset."""
    if results[0].solo:
        return
    measures_seats = results[0].swap or _has_one_bot(results[0])
    for name, group in groupby(results, lambda result: result.ruleset):
        runs = list(group)
        if varied := [run for run in runs if isinstance(run, Variation)]:
            yield f"Under {name} {_fairest(varied)}."
        elif measures_seats:
            yield from (f"Under {name} {_edge(run)}." for run in runs)
    if measures_seats and any(map(_seems_uneven, results)):
        yield "Among several shares, luck alone can put one's interval a little off an even share."
    if not measures_seats:
        yield "Each bot kept its seat; --swap tells a better bot from a better seat."


def _even_share(result: Simulation) -> float:
    """The share of all games that each team would win if the game were fair."""
    return (1 - result.draws.value) / len(result.teams)


def _seems_uneven(result: Simulation) -> bool:
    """Whether a row of the table suggests an edge that the verdict does not find."""
    return len(result.teams) > 2 and any(
        _side(team.wins, _even_share(result)) and not _side(team.balance, 1 / len(result.teams))
        for team in result.teams
    )


def _side(interval: _Interval | None, even: float) -> Literal["above", "below"] | None:
    """On which side of an even share the whole interval lies, if on either."""
    if interval is None or interval.low is None or interval.high is None:
        return None
    if interval.low > even:
        return "above"
    return "below" if interval.high < even else None


def _edge(result: Simulation) -> str:
    """Whom the games favour, if anyone, as the end of a sentence."""
    if result.balance is None:
        return "every game was a draw"
    sides = [_side(team.balance, 1 / len(result.teams)) for team in result.teams]
    above = [number for number, side in enumerate(sides) if side == "above"]
    below = [number for number, side in enumerate(sides) if side == "below"]
    noun = _noun(result)
    if len(result.teams) == 2:
        if not above:
            return f"these games show no edge for either {noun}"
        if noun == "player":
            return f"the {'first' if above == [0] else 'second'} player has an edge"
        return f"team {above[0]} ({numbered('player', result.teams[above[0]].players)}) has an edge"
    findings = []
    if above:
        findings.append(f"{numbered(noun, above)} {'has' if len(above) == 1 else 'have'} an edge")
    if below:
        verb = "is" if len(below) == 1 else "are"
        findings.append(f"{numbered(noun, below)} {verb} at a disadvantage")
    if findings:
        return ", and ".join(findings)
    return f"these games show no edge for any of the {len(result.teams)} {noun}s"


def _fairest(runs: Sequence[Variation]) -> str:
    best = next((run for run in runs if run.fairest), None)
    if best is None:
        return "no value is the fairest, since every game was a draw"
    verdict = f"the fairest is {assignment(best.varied, best.value)}, at which {_edge(best)}"
    rivals = [assignment(r.varied, r.value) for r in runs if r.may_be_fairest and r is not best]
    if rivals:
        return f"{verdict}; it would take more games to rule out {listing(rivals)}"
    return verdict


def _caveats(results: Sequence[Simulation]) -> Iterator[str]:
    """Notes on what the figures leave out. One that holds for all varied values comes once."""
    for name, group in groupby(results, lambda result: result.ruleset):
        runs = [(run, list(_caveats_of(run))) for run in group]
        for note in dict.fromkeys(note for _, notes in runs for note in notes):
            titles = [_title(run) for run, notes in runs if note in notes]
            yield f"Under {name if len(titles) == len(runs) else listing(titles)} {note}."
    if boards := results[0].boards:
        yield f"The figures and their intervals hold only for the {plural(boards, 'board')} given."


def _caveats_of(result: Simulation) -> Iterator[str]:
    if result.unused:
        names = listing([f"`{name}`" for name in result.unused], "or")
        them = "it" if len(result.unused) == 1 else "them"
        yield f"the bots never used {names}, so these figures say nothing of {them}"
    if not result.uniform and result.boards is None:
        yield f"the fleets were not uniform but {result.fairness}"
    if result.ambiguous_boards:
        boards = plural(result.ambiguous_boards, "board")
        yield f"{boards} could be split into ships in several ways, of which the seed chose one"
    if result.solo and result.draws.value:
        yield "some games ended with the fleet afloat, and their shots are left out"
    if result.difference and result.difference.fleets < result.games:
        fleets = plural(result.difference.fleets, "fleet")
        yield f"the difference is over the {fleets} that both bots sank"
