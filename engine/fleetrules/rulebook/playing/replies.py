"""Tells what a shot does: what is heard at a miss, a hit and a sinking, and what follows."""

from collections.abc import Iterator

from fleetrules.english import names
from fleetrules.english.groups import all_said_of
from fleetrules.english.predicates import is_about
from fleetrules.model import terms as t
from fleetrules.model.line_order import tried
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.rulebook.book import Item
from fleetrules.rulebook.playing.actions import Cases, Openings, cases_of, told
from fleetrules.rulebook.playing.voice import Voice
from fleetrules.wording import with_article

_OPENINGS = {
    "miss": Openings(
        "If a shot misses", "If a shot misses and {},", "For any other miss", "After any miss"
    ),
    "hit": Openings(
        "If a shot hits a ship",
        "If a shot hits a ship and {},",
        "For any other hit",
        "After any hit",
    ),
    "hit afloat": Openings(
        "If a shot hits a ship without sinking it,",
        "If a shot hits a ship without sinking it, and {},",
        "For any other hit that sinks no ship,",
        "After any hit that sinks no ship",
    ),
    "sunk": Openings(
        "If a ship sinks",
        "If a ship sinks and {},",
        "If any other ship sinks",
        "After any sinking",
        names_the_ship=True,
    ),
    "defeat": Openings(
        "At the hit that defeats the enemy", "At the hit that defeats the enemy, if {},"
    ),
}
_OF_A_KIND = {
    "hit": "If a shot hits {}",
    "hit afloat": "If a shot hits {} without sinking it,",
    "sunk": "If {} sinks",
}
_SECRETS = (
    "On paper, the owner of a sea gives the replies. You see which cells of your own sea are "
    "struck, and what that does to your ships. Of another sea you learn only what these rules say."
)
_OVERHEARING = (
    "You also hear the replies to other players' shots at other seas, and see whatever they are "
    "shown. A cell counts as shot whoever shot it."
)


def items(voice: Voice) -> Iterator[Item]:
    shots, kinds = voice.shots, voice.ruleset.kinds
    has_vital = any(shape.vital for kind in kinds for shape in kind.shapes)
    # Otherwise a ship sinks with its last cell, so no later shot is a hit on it.
    can_hit_a_wreck = has_vital or shots.sinks is not None or shots.repeat == "damage"
    yield Item("on miss", _event(voice, "miss", cases_of(voice, tried(shots, "miss"))))
    hit = _cases(voice, "hit", is_sunk=None if can_hit_a_wreck else False)
    sunk = _cases(voice, "sunk", is_sunk=True)
    if told(voice, hit, _OPENINGS["hit"]) == told(voice, sunk, _OPENINGS["hit"]):
        yield Item("on hit", _event(voice, "hit", hit))
        yield Item("on sunk", "If a ship sinks, that is answered like any other hit.")
    else:
        yield Item("on hit", _event(voice, "hit afloat", hit))
        yield Item("on sunk", _event(voice, "sunk", sunk))
    if any(line.event == "defeat" for line in voice.lines):
        yield Item("on defeat", _defeat(voice))
    yield _sinking(voice, has_vital)
    if can_hit_a_wreck:
        shot = "shot at" if shots.repeat == "damage" else "shot at a new cell of"
        text = f"A ship sinks only once. A later {shot} its wreck is a hit that sinks nothing."
        yield Item("wrecks", text, is_explanation=True)
    if any(most for kind in kinds if kind.is_decoy for _, most in kind.counts):
        yield Item(
            "decoys hit",
            "Where nothing else is said, a shot at a decoy is answered as a shot at a ship is.",
            is_explanation=True,
        )
    yield Item("secrets", _SECRETS, is_usual=True)
    if not voice.is_for_two:
        yield Item("overhearing", _OVERHEARING, is_explanation=True)


def _cases(voice: Voice, event: str, is_sunk: bool | None) -> Cases:
    """The cases of an event at which the ship is known to be sunk, or afloat."""

    def known(term: Term) -> Term:
        match term:
            case t.Attribute(_, t.SceneValue(name="ship"), "sunk") if is_sunk is not None:
                return Const(term.span, Type.TRUTH, is_sunk)
        return term

    return cases_of(voice, tried(voice.shots, event), known)


def _event(voice: Voice, event: str, cases: Cases) -> str:
    openings = _OPENINGS[event]
    match cases.plain[0].condition:
        case t.OfKind(ship=t.SceneValue(), kinds=kinds):
            noun = with_article(names.kinds_noun(voice.ruleset, kinds, is_plural=False))
            openings = openings._replace(first=_OF_A_KIND[event].replace("{}", noun))
        case t.Attribute(ship=t.SceneValue(), name="sunk") if event == "hit afloat":
            openings = openings._replace(first="If a shot hits a ship that has sunk already,")
        case test if test and test.reads & ~(Reads.SHIP | Reads.DAMAGE) and event == "sunk":
            openings = openings._replace(last="For any other sinking")
    return told(voice, cases, openings)


def _defeat(voice: Voice) -> str:
    """The last hit, which need not sink a ship if `defeat` is the author's own."""
    sinking, afloat = (
        told(voice, cases_of(voice, tried(voice.shots, "defeat", sinks)), _OPENINGS["defeat"])
        for sinks in (True, False)
    )
    if sinking == afloat:
        return f"{sinking} This is in place of all that follows another hit or sinking."
    return f"{sinking} That is if it sinks a ship. If it does not: {afloat}"


def _sinking(voice: Voice, has_vital: bool) -> Item:
    if voice.shots.sinks is None:
        vital = ", or any one of its vital cells" if has_vital else ""
        text = f"A ship sinks when all of its cells are hit{vital}."
        return Item("sinks", text, is_usual=not has_vital)
    sinks = voice.simple(voice.shots.sinks)
    ship = t.SceneValue(sinks.span, "ship")
    if isinstance(sinks, Const):
        return Item(
            "sinks", f"A ship {'sinks at its first hit' if sinks.value else 'never sinks'}."
        )
    if is_about(voice.speaker, sinks, ship):
        when = f"it {all_said_of(voice.speaker, sinks, ship).text}"
    else:
        when = voice.speaker.say(sinks).text
    return Item("sinks", f"When a ship is hit, it sinks if {when}.")
