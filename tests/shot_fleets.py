"""Strategies for fleets that differ by player: counts and rules that read `player`."""

from dataclasses import replace
from typing import NamedTuple

from tests.oracle import Kind, Variant, cells_of
from tests.scopes import pick
from tests.strategies import conditions

# Conditions on the player, each with the players for whom it holds.
WHO = {
    "goes_first": {0},
    "not goes_first": {1, 2, 3},
    "player == 1": {1},
    "player % 2 == 0": {0, 2},
    "«player >= two»": {2, 3},
}


class _Counted(NamedTuple):
    """A kind whose count is written in this way."""

    kind: Kind
    count: str

    def text_with(self, _):
        return self.kind.text_with(lambda _: self.count)


class Fleets(NamedTuple):
    """A variant for each player, and the one that is `written` for them all.

    Each count of `widest` takes in every player's, so it tells which kinds have just one ship.
    """

    variants: tuple[Variant, ...]
    written: Variant
    widest: Variant

    def text_with(self, *statements):
        return self.written.text_with(*statements)


def _count(fewest, most):
    return str(most) if fewest == most else f"{fewest}..{most}"


def _counts(draw, kind, players):
    """The text of a count, and its ends for each player. None has more ships than the kind had."""
    usual, who = (kind.fewest, kind.most), pick(draw, WHO)
    others = [(fewest, most) for most in range(kind.most, -1, -1) for fewest in (most, 0)]
    other = pick(draw, [ends for ends in others if ends != usual] or [usual])
    if pick(draw, [False, False, False, True]):
        counts = [max(0, kind.most - player % 2) for player in range(players)]
        return f"max(0, {kind.most} - player % 2)", [(count, count) for count in counts]
    text = f"{_count(*other)} if {who} else {_count(*usual)}"
    return text, [other if player in WHO[who] else usual for player in range(players)]


def _rule(draw, variant):
    """Its text, and a function from the player to its test."""
    if pick(draw, [False, False, True]):

        def avoids_a_row(player):
            row = variant.grid.line(0, player % variant.height + 1)
            return lambda s, v: row.isdisjoint(cells_of(variant.without_decoys(s)))

        return f"not overlaps(ships, row(player % {variant.height} + 1))", avoids_a_row
    who, (text, test) = pick(draw, WHO), draw(conditions(variant))
    return (
        f"({who}) or ({text})",
        lambda player: (lambda s, v: True) if player in WHO[who] else test,
    )


def unequal_fleets(draw, variant, players):
    """For a variant without house rules, since a kind may no longer stand for its one ship."""
    variants, written, widest = [variant] * players, variant, variant
    has_count, has_rule = pick(draw, [(True, False), (False, True), (True, True)])
    if has_count:
        number = pick(draw, range(len(variant.kinds)))
        kind = variant.kinds[number]
        text, ends = _counts(draw, kind, players)

        def with_kind(new):
            return replace(variant, kinds=tuple(new if k is kind else k for k in variant.kinds))

        variants = [with_kind(kind._replace(fewest=low, most=high)) for low, high in ends]
        written = with_kind(_Counted(kind, text))
        widest = with_kind(kind._replace(fewest=min(ends)[0], most=max(high for _, high in ends)))
    if has_rule:
        text, test_for = _rule(draw, widest)
        variants = [replace(each, rules=((text, test_for(n)),)) for n, each in enumerate(variants)]
        written = replace(written, rules=((text, None),))
    return Fleets(tuple(variants), written, widest)
