"""Groups the players by what a rulebook has to tell each of them."""

from collections.abc import Iterable, Sequence

from fleetrules.english.phrases import Phrase, players_named
from fleetrules.model.ruleset import Rule, Ruleset
from fleetrules.model.terms import Term


def terms_told(rule: Rule, ruleset: Ruleset) -> Sequence[Term]:
    """The rule's term for each player, or its one term if that is all that the book tells."""
    return rule.by_player if rule.by_player and ruleset.player is None else [rule.term]


def by_player(told: Iterable[str]) -> dict[str, Phrase]:
    """Takes some words for each player in turn, and gives each wording with who it is for."""
    players: dict[str, list[int]] = {}
    for player, words in enumerate(told):
        players.setdefault(words, []).append(player)
    return {words: Phrase(players_named(its), len(its) > 1) for words, its in players.items()}
