"""What a settings screen can offer for a ruleset: its params, and the house rules that fit it."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, NotRequired

from typing_extensions import TypedDict

from fleetrules.budget import Budget
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import InputError, Undecided
from fleetrules.json_schema import SentAs
from fleetrules.language.extends import merge
from fleetrules.language.held_replies import HeldRepliesDiagnostic
from fleetrules.language.printer import quote
from fleetrules.language.recovery import read
from fleetrules.language.resolve import Analysis, Recipe, analyse
from fleetrules.language.scope import Scope
from fleetrules.language.sources import Finder
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Param, Ruleset
from fleetrules.proofs.playable import why_unplayable
from fleetrules.spans import Source

# What players call the settings that house rules most often clash over.
_MATTERS = {
    "per_turn": "how many shots a turn has",
    "announce": "when shots are answered",
    "repeat": "what a second shot at a cell does",
    "defeat": "who has lost",
    "sinks": "when a ship sinks",
    "players": "how many players there are",
    "teams": "how many teams there are",
    "target": "at whom a shot goes",
    "touch": "whether ships may touch",
    "wrap": "which sides of the board are joined",
}


class HouseRule(Result):
    """A house rule that a settings screen can offer.

    Attributes:
        name: The name by which it is added to a game.
        description: Its text for players.
        chosen: Whether the ruleset has it already.
        fits: Whether the game can be played with it, or None if that was not settled in time.
        reason: Unless it fits, a sentence for a player on why it does not, or why that is unknown.
    """

    name: str
    description: str
    chosen: bool
    fits: bool | None
    reason: str = ""


class ParamSchema(TypedDict):
    """The JSON Schema of a param. Its `default` is the value in force, for a screen to start at."""

    title: str
    type: Literal["boolean", "integer"]
    default: bool | int
    minimum: NotRequired[int]
    maximum: NotRequired[int]


class ParamsSchema(TypedDict):
    type: Literal["object"]
    properties: dict[str, ParamSchema]


class Options(Result):
    """What a settings screen can offer for a ruleset.

    Attributes:
        params: A JSON Schema of the params, with their titles and ranges. Each `default` is the
            value in force.
        house_rules: The house rules on offer, and whether each fits.
    """

    params: Annotated[dict[str, Any], SentAs(ParamsSchema)]
    house_rules: list[HouseRule]


class Offered(NamedTuple):
    """A house rule as its file describes it."""

    name: str
    description: str
    source: Source


def options(ruleset: Ruleset, recipe: Recipe, budget: Budget) -> Options:
    paths = {layer.source.path for layer in merge(recipe.sources, recipe.finder, Scope()).layers}

    def judged(rule: Offered, share: Budget) -> HouseRule:
        name, description, source = rule
        try:
            reason = _objection(analyse(_adding(recipe, name, source)), source, share)
            fits: bool | None = reason is None
        except Undecided as error:
            fits, reason = None, f"Whether it fits is not known: {error}."
        chosen, plain = source.path in paths, (reason or "").replace("`", "")
        return HouseRule(name=name, description=description, chosen=chosen, fits=fits, reason=plain)

    rules = budget.answers(
        [partial(judged, rule) for rule in offered(recipe.finder)],
        lambda rule: rule.fits is None,
        # Most are settled at once, so a hard one may take more than its share.
        lambda left: budget.share(min(1, 2 / left)),
    )
    properties = {param.name: _schema(param) for param in ruleset.declared_params}
    return Options(params={"type": "object", "properties": properties}, house_rules=rules)


def _schema(param: Param) -> ParamSchema:
    schema: ParamSchema = {
        "title": param.text or param.name,
        "type": "boolean" if isinstance(param.value, bool) else "integer",
        "default": param.value,
    }
    if param.low is None or param.high is None:
        return schema
    return schema | {"minimum": param.low, "maximum": param.high}


def offered(finder: Finder) -> Iterator[Offered]:
    """The house rules that the finder knows by name. A file that cannot be read is left out."""
    for name in finder.possible_house_rules():
        with contextlib.suppress(InputError):
            source = finder.named(name)
            statements = read(source, with_tests=False)[0].statements
            if any(isinstance(node, s.Extends) for node in statements):
                texts = (node.text for node in statements if isinstance(node, s.Header))
                text = next(texts, None)
                yield Offered(name, text.value if text else "", source)


def _adding(recipe: Recipe, name: str, rule: Source) -> Recipe:
    """The recipe with one more house rule.

    Text that comes from no file, as in the playground, gets the rule added to its `extends` line,
    as its author would add it. Otherwise the rule goes at the end of the list.
    """
    (first, *others), finder = recipe.sources, recipe.finder
    if first.path is None:
        lines = (node for node in read(first)[0].statements if isinstance(node, s.Extends))
        if line := next(lines, None):
            quoted = quote(str(rule.path) if finder.offered is None else name)
            written = name if name.isidentifier() else quoted
            text = f"{first.text[: line.span.end]}, {written}{first.text[line.span.end :]}"
            return recipe._replace(sources=(replace(first, text=text),))
    return recipe._replace(sources=(first, *others, rule))


def _objection(analysis: Analysis, rule: Source, budget: Budget) -> str | None:
    """Why the ruleset with this house rule does not load or cannot be played, or else None."""
    if analysis.ruleset:
        return why_unplayable(Compiled(analysis.ruleset), budget)
    if analysis.merged and (clashes := analysis.merged.clashes):
        (sort, word), clash = next(iter(clashes.items()))
        matter = f"what follows a {word}" if sort == "event" else f'what "{word}" is'
        matter = _MATTERS.get(word, matter) if sort == "setting" else matter
        rival = next(entry for entry, node in clash if node.span.source.path != rule.path)
        return f"It cannot be used with {rival}, since they disagree on {matter}."
    mistake = analysis.diagnostics[0]
    if isinstance(mistake, HeldRepliesDiagnostic):
        return "With it, one rule would hold the replies back while another needs them at once."
    return f"{mistake.message[0].upper()}{mistake.message[1:]}."
