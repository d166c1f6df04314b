"""Tells the `on` lines of an event as sentences, with each action as something that "you" do."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fleetrules.english import names
from fleetrules.english.phrases import counted, in_words, table
from fleetrules.english.places import with_it
from fleetrules.model import terms as t
from fleetrules.model.line_order import Tried
from fleetrules.model.ruleset import Action, OnLine
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.rulebook.playing.voice import Voice

# What these do comes after the move, so they are told last, as long as they read nothing.
_TOLD_LAST = ("shoot again", "skip turn", "win", "lose")


class Case(NamedTuple):
    """One line of an event, with its condition simplified, or None if that always holds."""

    condition: Term | None
    actions: tuple[Action, ...]
    inherits: bool = False


class Cases(NamedTuple):
    """The first of the `plain` cases that applies is used, and then each `also` case that does."""

    plain: list[Case]
    also: list[Case]


def cases_of(
    voice: Voice, lines: Tried, known: Callable[[Term], Term] = lambda term: term
) -> Cases:
    """The lines as the fewest cases. `known` fills in what the event itself settles."""

    def each(found: list[OnLine]) -> list[Case]:
        cases = []
        for line in found:
            test = line.condition and voice.simple(line.condition.transform(known))
            if not isinstance(test, Const) or test.value:
                cases.append(
                    Case(None if isinstance(test, Const) else test, line.actions, line.inherits)
                )
        return cases

    plain: list[Case] = []
    for case in reversed(each(lines.plain)):
        only_say = all(action.word == "say" for later in plain for action in later.actions)
        inherits = case.inherits and bool(plain) and not (only_say and _says(case.actions))
        is_last = case.condition is None and not inherits
        plain = [case._replace(inherits=inherits), *([] if is_last else plain)]
    also = each(lines.also)
    while also and plain and _goes_with_the_first(also[0], plain):
        plain[0] = plain[0]._replace(actions=plain[0].actions + also.pop(0).actions)
    return Cases(plain, also)


def _goes_with_the_first(also: Case, plain: list[Case]) -> bool:
    """Whether an `also` case applies just when the first plain case does."""
    first = plain[0]
    if first.inherits or not (also.condition and first.condition):
        return len(plain) == 1 and also.condition is first.condition
    is_fixed = not also.condition.reads & ~Reads.SHIP
    return is_fixed and t.form_of(also.condition) == t.form_of(first.condition)


def _says(actions: Sequence[Action]) -> bool:
    return any(action.word == "say" for action in actions)


class Openings(NamedTuple):
    """How the sentences about one event begin."""

    # For the first case, if it has no condition, and with "{}" for its condition.
    always: str
    first: str
    # For the last of several, and for the first `also` case after several.
    last: str = "Otherwise"
    every: str = "In every case"
    # Whether `always` speaks of the ship alone, so that "it" can mean nothing else.
    names_the_ship: bool = False


def told(voice: Voice, cases: Cases, openings: Openings) -> str:
    """The sentences for all cases of an event."""
    sentences: list[str] = []
    for case in cases.plain:
        if case.condition is None:
            opening = openings.last if sentences else openings.always
        else:
            form = "Otherwise, if {}," if sentences else openings.first
            opening = _if(voice, form, case.condition)
        is_it_the_ship = openings.names_the_ship and opening == openings.always
        sentences.append(f"{opening} you {_doing(voice, case, is_it_the_ship=is_it_the_ship)}.")
    has_reply = any(_says(case.actions) for case in cases.plain)
    for number, case in enumerate(cases.also):
        if not sentences:
            opening, form = openings.always, openings.first
        else:
            follows_cases = number == 0 and (len(cases.plain) > 1 or cases.plain[0].condition)
            opening = openings.every if follows_cases else "Then"
            form = opening + ", if {},"
        if case.condition:
            opening = _if(voice, form, case.condition)
        sentences.append(f"{opening} you {_doing(voice, case, has_reply)}.")
    return " ".join(sentences)


def _if(voice: Voice, form: str, condition: Term) -> str:
    """An opening with its condition. After an "and", one with an "or" in it needs brackets."""
    said = voice.speaker.say(condition)
    is_an_and = isinstance(condition, t.Logic) and condition.word == "and"
    is_clear = "and {}" not in form or is_an_and or isinstance(condition, t.Compare)
    return form.replace("{}", said.text if is_clear else format(said))


def _doing(voice: Voice, case: Case, has_reply: bool = False, is_it_the_ship: bool = False) -> str:
    parts: list[str] = []
    if case.inherits:
        but = ", but for what you hear" if _says(case.actions) else ""
        parts.append(f"first do as the next of these cases that applies says{but}")
    for action in sorted(case.actions, key=_is_told_last):
        words = _action(voice, action, is_it_the_ship)
        is_it_the_ship = is_it_the_ship and action.word == "say" and not action.terms
        if action.word == "say" and has_reply:
            words = f"also {words}"
        has_reply = has_reply or action.word == "say"
        if words and not (_is_told_last(action) and words in parts):
            parts.append(words)
    if len(parts) < 3:
        return " and ".join(parts) or "do nothing"
    return f"{', '.join(parts[:-1])}, and {parts[-1]}"


def _is_told_last(action: Action) -> bool:
    return action.word in _TOLD_LAST and all(isinstance(term, Const) for term in action.terms)


def _action(voice: Voice, action: Action, is_it_the_ship: bool) -> str:
    """What follows "you", or "" for an action that does nothing."""
    terms = list(map(voice.simple, action.terms))
    match action.word, terms:
        case "say", _:
            return f"hear {_speech(voice, action)}"
        case "tell", _:
            return f"tell {voice.others} {_speech(voice, action)}"
        case "set", [value]:
            return _setting(voice, action.variable, value)
        case "roll", [place]:
            where = voice.speaker.say(place)
            return (
                f"set {_variable(action.variable, place)} to one cell drawn at random from {where}"
            )
        case "roll", [low, high]:
            ends = f"from {voice.speaker.say(low)} to {voice.speaker.say(high)}"
            return f"roll a number {ends} as {_variable(action.variable, low)}"
        case "strike", [t.CellsOf() as ships]:
            return f"also strike every cell of {voice.speaker.say(ships)}"
        case "shoot again", [Const(value=1)]:
            return "shoot again"
        case "shoot again", [Const(value=shots)]:
            return f"get {counted(shots, 'more shot')}" if shots > 0 else ""
        case "shoot again", [shots]:
            return f"get as many more shots as {voice.speaker.say(shots)}"
        case "reveal", [t.Call(args=(t.CellsOf(ships=t.SceneValue(name="ship")),)) as call] if (
            is_it_the_ship
        ):
            return f"see {with_it(voice.speaker, call)}"
    return str(table("actions")[action.word].format(*map(voice.say, action.terms)))


def _variable(name: str, value: Term) -> str:
    return names.variable(name, value.type).text


def _setting(voice: Voice, name: str, value: Term) -> str:
    """The words for `set`, where `value` is simplified."""
    variable = _variable(name, value)
    match value:
        case t.Arithmetic(_, (sign,), (old, step)) | t.SetOperation(_, (sign,), (old, step)):
            is_a_change = isinstance(old, t.Remembered) and old.name == name
            if is_a_change and sign == "-":
                return f"take {_step(voice, step)} from {variable}"
            if is_a_change and sign in ("+", "|"):
                return f"add {_step(voice, step)} to {variable}"
        case Const(sort=Type.TRUTH):
            return f"turn {variable} {'on' if value.value else 'off'}"
        case Const(sort=Type.PLACE, value=0):
            return f"clear {variable}"
    if value.type is Type.TRUTH:
        return f"turn {variable} on if {voice.speaker.say(value)} and off if not"
    return f"set {variable} to {voice.speaker.say(value)}"


def _step(voice: Voice, step: Term) -> str:
    """The words for what is added to a variable or taken from it."""
    if isinstance(step, Const) and step.type is Type.NUMBER and step.value > 0:
        return in_words(step.value)
    return format(voice.speaker.say(step))


def _speech(voice: Voice, action: Action) -> str:
    """The text in quotes, with what is filled in between square brackets."""
    parts = [
        part if isinstance(part, str) else voice.simple(part) for part in action.values if part
    ]
    if len(parts) == 1 and isinstance(parts[0], Term) and not isinstance(parts[0], Const):
        return _filled_in(voice, parts[0])
    texts = [part if isinstance(part, str) else _in_a_text(voice, part) for part in parts]
    return f'"{"".join(texts)}"' if any(texts) else "no words"


def _in_a_text(voice: Voice, term: Term) -> str:
    if isinstance(term, Const) and term.type in (Type.NUMBER, Type.TEXT):
        return str(term.value)
    return f"[{_filled_in(voice, term).removeprefix('the ')}]"


def _filled_in(voice: Voice, term: Term) -> str:
    match term:
        case t.KindValue(type=Type.TEXT, ship=t.SceneValue()):
            return "the ship's name"
        case Const(sort=Type.TRUTH):
            return str(term.value).lower()
    words = voice.speaker.say(term).text
    if term.type is Type.SHIP:
        return f"the kind and the cells of {words}"
    if term.type is Type.TRUTH:
        return f"whether {words}"
    # The quoted text of a let would be taken for the very words that are said.
    return f"the value of {words}" if term.type is not Type.TEXT and words[0] == '"' else words
