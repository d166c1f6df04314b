"""The random rulesets must stay worth testing on, and a failure among them must shrink."""

import contextlib
import re
from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from hypothesis import Phase, find, given, seed, settings

from tests.board_model import Grid
from tests.list_model import SETTINGS, Clashing, Drops, DropsLines, Misfit, Says, state_of
from tests.list_strategies import lists
from tests.oracle import Kind, with_lets
from tests.shot_block import ALWAYS
from tests.shot_games import played_in_the_model
from tests.shot_lines import ACTIONS, AT_THE_START_OF_A_TURN, CELL_EVENTS, NOT_WHEN_HELD_BACK
from tests.shot_strategies import matches
from tests.strategies import variants

# A sample here is a small share of the examples in one run, so two in it mean about ten there.
OFTEN = 2
WORDS = [
    *(rf"\b{word}\(" for word in ("around", "sides", "first", "union", "crosses", "abs")),
    *(rf"\.{word}" for word in ("top", "bottom", "left", "right")),
    *("everywhere", "nowhere", r"map \[", r" in \[", r"row\((?!count|\d)", r"column\(\D"),
    *(r"ray\(.*, (up|down|left|right)\w*\)", r"ray\(.*, (up|down|left|right)\w*, "),
    *(r"_(left|right) if ", r"[=!]= «?(up|down|left|right)", r"\b(min|max)\((?:(?! for ).)*?, "),
    *(
        r"(alpha|beta)\.(size|cost|horizontal|vertical)",
        "let .* for ",
        r"part\d.* for ",
        "let .*= .*part",
        r"\bdecoys\b",
        r"ships \| decoys",
        r"\b(calm|stormy)\b",
    ),
]
EVENTS = [*CELL_EVENTS, "turn", "bomb", "sail"]
STATE = ["goes_first", "round", "shot", "own_shot", "area"]


def drawn(strategy, count):
    found = []

    @seed(1)
    @settings(max_examples=count)
    @given(strategy)
    def collect(example):
        found.append(example)

    collect()
    return found


def rare(patterns, texts):
    return [p for p in patterns if sum(bool(re.search(p, text)) for text in texts) < OFTEN]


def is_selective(variant, test):
    return 0 < sum(test(ships, {}) for ships in variant.arrangements) < len(variant.arrangements)


@pytest.fixture(scope="module")
def some():
    return drawn(variants(), 400)


@pytest.mark.slow
def test_most_rulesets_have_layouts_and_most_rules_exclude_some(some):
    selective = [is_selective(variant, test) for variant in some for _, test in variant.rules]
    assert len({(v.grid, v.kinds, v.adjacency) for v in some}) > 0.8 * len(some)
    assert 0.7 * len(some) < sum(bool(variant.layouts) for variant in some) < len(some)
    assert sum(selective) > 0.7 * len(selective) > 50


def sorts_of(variant):
    """What is special about its board and its fleet."""
    grid = variant.grid
    cells, plain = "hex" if grid.is_hex else "square", Grid(grid.width, grid.height)
    joined = {"across": [grid.width], "down": [grid.height], "both": [grid.width, grid.height]}
    sides, ships = joined.get(grid.wrap, []), {s for layout in variant.layouts for s in layout}
    kinds = [variant.kinds[number] for number in {ship.kind for ship in ships}]
    sorts = {
        "plain": grid == plain,
        f"{cells} wrap {grid.wrap}": True,
        f"{cells} holes": grid.holes,
        f"{cells} land": variant.land,
        f"{cells} {variant.adjacency}": any(len(layout) > 1 for layout in variant.layouts),
        f"{cells} vital": any(ship.vital for ship in ships),
        "joined side of 1": 1 in sides,
        "joined side of 2": 2 in sides,
        "as long as a joined side": any(set(kind.shapes) & set(sides) - {1} for kind in kinds),
        "holes and a join": grid.holes and sides,
        "named": any(kind.title for kind in kinds),
        "marked": any(kind.mark for kind in kinds),
        "a decoy": any(kind.is_decoy for kind in kinds),
        "a decoy under a rule": any(kind.is_decoy for kind in kinds) and variant.rules,
        "a decoy before a ship": variant.kinds[0].is_decoy,
        "chosen by a param": variant.has_choices,
    }
    sorts |= {f"{cells} {kind.option}": True for kind in kinds}
    return [sort for sort, applies in sorts.items() if applies and ships]


@pytest.mark.slow
def test_every_sort_of_board_and_kind_comes_up(some):
    seen = Counter(sort for variant in some for sort in sorts_of(variant))
    on_both = [f"wrap {wrap}" for wrap in ("none", "across", "down", "both")]
    on_both += ["holes", "land", "vital", "fixed", "unmirrored"]
    on_both += ["touch: anywhere", "touch: corners", "touch: never", "gap: 2"]
    wanted = [f"{cells} {sort}" for cells in ("square", "hex") for sort in on_both]
    wanted += ["joined side of 1", "joined side of 2", "as long as a joined side"]
    wanted += ["holes and a join", "square diagonal", "named", "marked"]
    wanted += ["a decoy", "a decoy under a rule", "a decoy before a ship", "chosen by a param"]
    assert [sort for sort in wanted if seen[sort] < OFTEN] == []
    assert seen["plain"] > len(some) / 4


@pytest.mark.slow
def test_every_word_comes_up_in_rules_that_exclude_some_layouts(some):
    rules = [with_lets(text) for v in some for text, test in v.rules if is_selective(v, test)]
    patterns = [*WORDS, r'[=!]= (edge|corners|home|row|column|"|\w+where|map)', r" in \(\w+ if "]
    assert rare(patterns, rules) == []


@pytest.fixture(scope="module")
def some_matches():
    return drawn(matches(), 300)


def exemptions(shots):
    """What these rules may have only because it is switched off."""
    if shots.ship_moves and shots.repeat != "damage":
        yield "move"
    if shots.announce != "each":
        if any(weapon.reads_hidden for weapon in shots.weapons):
            yield "weapon"
        if any(a.word in NOT_WHEN_HELD_BACK for line in shots.lines for a in line.actions):
            yield "line"


@pytest.mark.slow
def test_shot_rules_use_every_setting_event_action_and_option(some_matches):
    words = [
        *("per_turn:", "defeat:", "score:", "limit: none", "limit: 3", "equal_turns: true"),
        *("repeat: refuse", "repeat: miss", "repeat: echo", "repeat: damage", "reach:", "sinks:"),
        *("announce: each", "announce: after", "announce: totals"),
        *("var tally", "var flag", "var zone", "set tally", "set flag", "set zone"),
        *(f"  {also}on {event}" for also in ("", "also ") for event in EVENTS),
        *("on hit if", "say", "shoot again(,|\n)", "shoot again 2", r"shoot again \("),
        *(": line", ": shape", ": covers", "covers .*ships", "scan", "aim ", "range"),
        *(f"{entry} .*, {option} " for entry in ("weapon", "move") for option in ("uses", "if")),
        *(r"sail: own\b[^.]", r"sail: own\.\w+(,|\n)", r"sail: own\.\w+ \| own"),
    ]
    words += [r"\{ship\.name\}", r'\.name == \\?"[A-Z]', r"\{(up|down)_", "«[^»]*(cell|ship)\\b"]
    words += [f"{word}: .*inherited" for word in ("per_turn", "defeat", "score", "sinks", "reach")]
    words += [f"{word}: .* if stormy else" for word in ("repeat", "announce", "limit")]
    words += [r"own\.decoys", r"[^.]decoys", "on .*: inherited\n"]
    assert rare(words, [match.shots.text for match in some_matches]) == []
    exempt = Counter(sort for match in some_matches for sort in exemptions(match.shots))
    assert [sort for sort in ("line", "weapon", "move") if exempt[sort] < OFTEN] == []
    armed = [match.variant.grid for match in some_matches if match.shots.weapons]
    assert sum(grid.is_hex for grid in armed) > 10 < sum(grid.wrap != "none" for grid in armed)
    assert sum(bool(grid.holes) for grid in armed) > 10


@pytest.mark.slow
def test_every_word_comes_up_in_lines_that_run(some_games):
    words = [rf"\b{word}\b" for word in (*STATE, "direction", "steps")]
    words += [rf"(?<!set ){word}" for word in ("tally", "flag", "zone")]
    words += [rf"(?<!on ){word}" for word in ("bomb", "sail")]
    words += [r"\.damage", r"\.vital", r"own\.\w+ [|&-] own", r"own\.\w+\.(sunk|hits|size)"]
    run = [{line.text for o in game.outcomes for line in o.lines_run} for game in some_games]
    assert rare(words, ["\n".join(texts) for texts in run]) == []


@pytest.mark.slow
def test_a_fair_share_of_shot_rules_are_plain(some_matches):
    beyond = [*STATE, "var", "reach", "sinks", "damage", "vital", "covers", "aim", "move", "also"]
    beyond += ["on turn", "on bomb", "on radar", "tell", "expose", "strike", "backfire", "win"]
    pattern = rf"\b({'|'.join(beyond)}|lose|own\.\w+)\b|again [2(]|, if "
    plain = [match for match in some_matches if not re.search(pattern, match.shots.text)]
    assert 0.2 * len(some_matches) < len(plain) < 0.45 * len(some_matches)


@pytest.fixture(scope="module")
def some_games(some_matches):
    return [list(played_in_the_model(match, n))[-1] for n, match in enumerate(some_matches)]


def happenings(game):
    shots, grid, is_held_back = game.shots, game.variant.grid, game.shots.announce != "each"
    found = {f"ending {game.ending}"}
    for outcome in game.outcomes:
        move, events = outcome.move, {reply.event for reply in outcome.replies}
        found |= outcome.done | {f"reply {event}" for event in events}
        found |= {f"{'also ' * line.is_also}on {line.event}" for line in outcome.lines_run}
        found |= {f"{word} held back" for word in outcome.done if is_held_back and move}
        found |= {f"{word} on turn" for word in outcome.done if not move}
        found |= {f"{shots.repeat} {effect}" for effect in outcome.struck.values()}
        if move and move.to:
            sorts = {
                "hexagons": grid.is_hex,
                "squares": not grid.is_hex,
                "joins": grid.wrap != "none",
                "holes": grid.holes,
                "land": game.variant.land,
                "house rules": game.variant.rules,
                "several steps": move.to not in grid.around(frozenset([move.cell])),
            }
            found |= {f"moved with {sort}" for sort, applies in sorts.items() if applies}
        if move and not move.word and len(outcome.struck) > 1:
            found.add("struck more")
        for line, below in pairwise(outcome.lines_run):
            if line.inherits and not below.is_also:
                found.add("inherited" if line.event == below.event else "inherited, falling back")
                found |= {"inherited twice"} if below.inherits else set()
                found |= {"inherited if"} if below.condition != ALWAYS else set()
        ships = filter(None, map(outcome.duel.target.ship_at, outcome.struck))
        if any(ship.kind in game.variant.decoys for ship in ships):
            found.add("struck a decoy")
        if outcome.earned > 1:
            found.add("earned several")
    return found


@pytest.mark.slow
def test_everything_happens_in_played_games(some_games):
    seen = Counter(happening for game in some_games for happening in happenings(game))
    wanted = [*set(ACTIONS), "struck more", "earned several", "miss repeat", "echo repeat"]
    wanted += [f"{also}on {event}" for also in ("", "also ") for event in EVENTS]
    wanted += [f"{word} on turn" for word in AT_THE_START_OF_A_TURN]
    wanted += [f"{word} held back" for word in ("set", "say", "tell", "reveal", "expose", "skip")]
    wanted += [f"reply {event}" for event in (*CELL_EVENTS, "scan", "use", "turn")]
    wanted += [f"ending {why}" for why in ("defeat", "win", "lose", "backfire", "both", "score")]
    wanted += ["inherited", "inherited, falling back", "inherited twice", "inherited if"]
    wanted += ["struck a decoy"]
    sorts = ("hexagons", "squares", "joins", "holes", "land", "house rules", "several steps")
    wanted += [f"moved with {sort}" for sort in sorts]
    assert [happening for happening in wanted if seen[happening] < OFTEN] == []
    assert sum(len(game.moves) >= 6 for game in some_games) > len(some_games) / 3


def sorts_of_list(listed):
    """What is special about it, if it loads or clashes."""
    try:
        state = listed.state
    except Misfit:
        return {"misfit"}
    except Clashing as clashing:
        words = clashing.args
        sorts = ("event" if "on " in w else "setting" if w in SETTINGS else "name" for w in words)
        return {f"clash on {sort}" for sort in sorts}
    (game, *entries), decided = listed.entries, set()
    for by, fewer in (("file", {"own": None}), ("setting", {"settings": {}})):
        with contextlib.suppress(Misfit):
            try:
                state_of(*listed._replace(**fewer))
            except Clashing:
                decided.add(f"decided by a {by}")
    files = [file for entry in entries for file in entry.chain[1:]]
    said = [each for file in set(files) for each in file.of(Says)]
    inheriting = Counter(each.word for each in said if each.inherits)
    sorts = {
        "loads": True,
        "a game with a parent": game.parents,
        "an ancestor": set(files) - set(entries),
        "a shared ancestor": len(set(files)) < len(files),
        "other labels": any(f.chain[0].preamble and re.search('"[AB][13]"', f.text) for f in files),
        "drop": any(file.of(Drops) for file in files),
        "drop on": any(file.of(DropsLines) for file in files),
        "alike": len({each.text for each in said}) < len(said),
        "inherited twice": max(inheriting.values(), default=0) > 1,
        "inherited over another": any(s.word in inheriting for s in said if not s.inherits),
        "an inherited kind": {"boat", "mine"} & inheriting.keys() & state.values.keys(),
        "a kind passed over": {"boat", "mine"} & inheriting.keys() - state.values.keys(),
        "an inheriting line": any(line.inherits for line in state.lines),
        "a decoy": any(kind.is_decoy for kind in state.of(Kind).values()),
        "a new fleet": "fleet" in listed.settings,
    }
    return decided | {sort for sort, applies in sorts.items() if applies}


def test_every_sort_of_list_comes_up():
    some = drawn(lists(), 320)
    seen = Counter(sort for listed in some for sort in sorts_of_list(listed))
    wanted = [f"clash on {sort}" for sort in ("event", "setting", "name")]
    wanted += ["misfit", "decided by a file", "decided by a setting", "a game with a parent"]
    wanted += ["an ancestor", "a shared ancestor", "other labels", "drop", "drop on", "alike"]
    wanted += ["inherited twice", "inherited over another", "an inherited kind", "a decoy"]
    wanted += ["a kind passed over", "an inheriting line", "a new fleet"]
    assert [sort for sort in wanted if seen[sort] < OFTEN] == []
    assert seen["loads"] > len(some) / 2


def test_a_failure_shrinks_to_a_small_ruleset():
    def shows_the_bug(variant):
        return any("touches" in text and is_selective(variant, f) for text, f in variant.rules)

    def is_small(variant):
        is_bare = (len(variant.kinds), len(variant.rules), variant.land) == (1, 1, frozenset())
        return is_bare and len(variant.board) <= 6 and len(variant.rules[0][0]) < 40

    options = settings(max_examples=500, phases=[Phase.generate, Phase.shrink])
    # About one search in six gets stuck on the way down.
    found = (find(variants(), shows_the_bug, settings=options, random=Random(n)) for n in range(4))
    assert any(map(is_small, found))


def test_a_failure_shows_its_ruleset():
    @settings(phases=[Phase.generate])
    @given(variants())
    def fails(variant):
        raise ValueError

    with pytest.raises(ValueError) as caught:
        fails()
    assert "variant=ruleset made" in caught.value.__notes__[0]
