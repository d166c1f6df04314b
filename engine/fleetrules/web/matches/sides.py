"""Makes a player's side of a match, which is the answer to most requests, from their view."""

import functools
import json
from typing import Any

from fleetrules import Game, Rules, View
from fleetrules.web.matches.bodies import Charts, OwnSea, SeaChart, Side
from fleetrules.web.matches.model import Match


def ending(game: Game) -> dict[str, Any]:
    """The fields that tell the truth about every side, once the game is over."""
    if not game.over:
        return {}
    views = [game.view(player) for player in range(game.rules.players)]
    return {
        "ending": game.ending,
        "scores": list(game.scores),
        "fleets": [view.own.to_json() for view in views],
        "seas": [OwnSea(**_own_sea(view)) for view in views],
        "record": game.to_json(),
    }


def side(
    rules: Rules,
    match: Match,
    player: int,
    view: View | None = None,
    after: int | None = None,
    ending: dict[str, Any] | None = None,
) -> Side:
    """A player's side. This gets their view and not the game, so that it cannot tell more."""
    fleet, optional = match.players[player].fleet, dict(ending or {})
    if match.is_cancelled:
        optional["ending"] = match.ending
    if after is not None:
        optional["after"] = after
    return Side(
        id=match.id,
        ruleset=rules.name,
        bot=match.bot,
        player=player,
        state=match.state,
        moves=match.move_count,
        step=match.step,
        expires=match.expiry_date,
        joined=not match.invited,
        placed=match.placed,
        names=match.names,
        bots=[each.bot for each in match.players],
        invited=match.invited,
        resigned=[number for number, each in enumerate(match.players) if each.has_resigned],
        rematch=match.rematch,
        fleet=json.loads(fleet) if fleet else None,
        view=view.to_json(after, match.names) if view else None,
        charts=_charts(view, rules.players) if view else None,
        **optional,
    )


def _own_sea(view: View) -> dict[str, Any]:
    return {"own": view.own_chart(), "own_wrecks": view.own_wrecks, "own_cells": view.own_cells}


def _other_sea(view: View) -> dict[str, Any]:
    return {"target": view.target_chart(), "wrecks": view.wrecks, "target_cells": view.target_cells}


def _charts(view: View, players: int) -> Charts:
    charts = functools.partial(Charts, legend=dict(view.LEGEND), **_own_sea(view))
    if players == 2:
        return charts(**_other_sea(view))
    others = (other for other in range(players) if other != view.player)
    against = {str(other): SeaChart(**_other_sea(view.against(other))) for other in others}
    return charts(target=None, wrecks=None, target_cells=None, against=against)
