"""The rulebook's section on where ships may lie: how they turn, their spacing, and each rule."""

from collections.abc import Iterator

from fleetrules import english
from fleetrules.english.phrases import as_sentence
from fleetrules.english.simplifying import simplified
from fleetrules.model.ruleset import Rule, Ruleset
from fleetrules.model.spacing import spacing_clause
from fleetrules.model.terms import Const, Term
from fleetrules.rulebook import turning
from fleetrules.rulebook.book import Item, Section
from fleetrules.rulebook.players import by_player, terms_told

_HIDING = "You place your fleet in secret, wholly within your sea, and no two ships share a cell."


def section(ruleset: Ruleset) -> Section:
    return Section("Where ships may lie", (Item("hiding", _HIDING, is_usual=True), *rules(ruleset)))


def rules(ruleset: Ruleset) -> Iterator[Item]:
    """All that a layout must keep to, beyond the board and the fleet."""
    yield from turning.items(ruleset)
    yield Item("adjacency", as_sentence(spacing_clause(ruleset)))
    for rule in ruleset.rules:
        if text := _rule(rule, ruleset):
            subject = f'the rule "{rule.text}"' if rule.text else ""
            # Where the author has found the very same words, they are said only once.
            heading, text = (text, "") if text == f"{rule.text}." else (rule.text, text)
            yield Item(f"rule {rule.name}", text, heading, subject=subject)


def _rule(rule: Rule, ruleset: Ruleset) -> str:
    """The rule in words, or "" if it asks nothing of anyone whom the rulebook is for."""
    groups = by_player(_clause(term, ruleset) for term in terms_told(rule, ruleset))
    if len(groups) == 1:
        return "".join(as_sentence(clause) for clause in groups if clause)
    return " ".join(f"For {who}, {clause}." for clause, who in groups.items() if clause)


def _clause(term: Term, ruleset: Ruleset) -> str:
    """The condition in words, or "" if it is always true, as when a param switches it off."""
    simple = simplified(term, ruleset)
    is_void = isinstance(simple, Const) and simple.value
    return "" if is_void else english.speaker(ruleset).say(simple).text
