"""Groups the players by what a rulebook has to tell each of them."""

from collections.abc import Iterable

from fleetrules.english.phrases import Phrase, players_named


def by_player(told: Iterable[str]) -> dict[str, Phrase]:
    """Takes some words for each player in turn, and gives each wording with who it is for."""
    players: dict[str, list[int]] = {}
    for player, words in enumerate(told):
        players.setdefault(words, []).append(player)
    return {words: Phrase(players_named(its), len(its) > 1) for words, its in players.items()}
