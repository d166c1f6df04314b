from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook.book import Rulebook
from fleetrules.rulebook.formats import html


def written(book: Rulebook, ruleset: Ruleset) -> str:
    return html.written(book)
