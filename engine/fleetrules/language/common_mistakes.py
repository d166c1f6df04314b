"""Hints for the syntax errors that authors often make, found by matching the line of the error."""

import re

from fleetrules.language.keywords import CONDITIONS, DEFINITIONS, any_of
from fleetrules.spans import Span

_NAMING = any_of(*CONDITIONS, *DEFINITIONS)
_TOOL = any_of("weapon", "move", "ability")
_FLAG = any_of("decoy", "diagonal", "fixed", "unmirrored")
# A declared name, and any text after it.
_NAME_AND_TEXT = r'\w+( *"[^"]*")?'
_A_TITLE = 'a name for messages is written `named "Patrol Boat"`'
_A_ROLL = "a roll is written `roll NAME in 1..6`, or `roll NAME in PLACE`"
# Common mistakes, each as a pattern and its hint. A pattern is matched against the line with ⌖
# inserted where the parser stopped, and the first that matches there wins.
_COMMON_MISTAKES = (
    (r"^ *param .*\brange *⌖?[:=] *⌖?", "a range has no `:` or `=`, as in `range 0..5`"),
    (rf", *{_FLAG} *⌖?[:=]? *⌖?(true|false|yes|no)\b", "an option such as `decoy` takes no value"),
    (rf", *{_FLAG} ⌖if\b", "a condition can choose a kind's `count`, but no other option"),
    (r"⌖decoy \w+ *:", "`decoy` follows the shape, as in `mine: line 1, decoy`"),
    (
        rf"\bweapon {_NAME_AND_TEXT} *: *⌖inherited\b",
        "only a kind can inherit its shape; write the weapon out in full",
    ),
    (
        rf"(^|{{) *\w+ *: *⌖({_FLAG}|count|named|mark|with)\b",
        "the shape comes first; to keep a kind's own, write `inherited,` there",
    ),
    (
        r"(line \w+|\]).*, *⌖inherited\b",
        "`inherited` is a shape, as in `cruiser: inherited or line 4`",
    ),
    (r"(, *|^ +|: *)⌖?(count|uses)⌖? *[:=] *⌖?", "an option has no `:` or `=`, as in `count 2`"),
    (r"\b⌖?(covers|aim|range)⌖? *[:=]", "an option has no `:` or `=`, as in `aim edge`"),
    (
        rf"\bability {_NAME_AND_TEXT} *, *⌖(uses|aim|if)\b",
        "a colon opens the options, as in `ability a: uses 2`",
    ),
    (
        rf"\bability {_NAME_AND_TEXT} *:.*⌖(line|shape|covers|scan)\b",
        "an ability strikes nothing; a `weapon` does",
    ),
    (
        rf'\b{_TOOL} (\w+ *: *)?⌖"|\b{_TOOL} \w+ *:.*, *⌖named\b',
        'a text stands between the name and the colon, as in `weapon bomb "Depth charge": line 2`',
    ),
    (
        r'\b(region|let|var) (\w+ *= *("[^"]*"|\w+) *)?⌖"[^"]*" *($|[=}#])',
        'a text stands between the name and the `=`, as in `region reef "The reef" = "B2:C3"`',
    ),
    (r'(^|{) *⌖\w+ "[^"]*" *: *(line|shape|inherited)\b', _A_TITLE),
    (r"\b(set|roll) theirs *⌖\.", "a player can change only their own variables"),
    (r"\broll \w+ in .*\.\..*⌖if\b", "let the condition choose an end, as in `1..(6 if c else 4)`"),
    (r"[:,] *roll (\w+ *)?⌖|\broll \w+ in [(\w. ]*⌖(to\b|\.)|\bset \w+ *= *\w+ *⌖\.\.", _A_ROLL),
    (r"\brepair *⌖:", "an action has no colon, as in `repair own`"),
    (r"\bset \w+ *⌖[-+*]=", "write the sum out, as in `set n = n + 1`"),
    (r"\bon \w+.*[:,] *⌖\w+ *[-+]?=", "a variable is changed with `set NAME = …`"),
    (
        r"\bshoot again ⌖(?!(say|skip|set|tell|reveal)\b)",
        "write `shoot again 2`, or `(…)` round a sum",
    ),
    (r'\bnamed *⌖?[:=] *⌖?"|, *named ⌖\w', _A_TITLE),
    (r'\bmark *⌖?[:=] *⌖?"|, *mark ⌖\w', 'a mark is written `mark "M"`'),
    (r"with ⌖?\w+ *⌖?(:| \d)", "a ship's number is written `with cost = 3`"),
    (r": *\d+ *⌖[x×] *\d", "give `width` and `height` apart"),
    (r"(line \w+|\])(, *⌖|,? *⌖[x×] *)\d", "write how many as `, count 2`"),
    (r"\d\.⌖\d", "numbers are whole"),
    (r"count \w+ *⌖to\b", "a range is written `count 1..3`"),
    (r"expect: *⌖", "write `valid`, or `breaks RULE`"),
    (
        rf"^ *drop ⌖?({_NAMING}|var|weapon|move|ability|kind|ship) ⌖?\w",
        "`drop` takes the name alone",
    ),
    (r"^ *drop \w+⌖,", "write a `drop` for each name"),
    (r'^ *(ruleset|rule|claim) *⌖[":]', "a name such as `my_rule` comes first"),
    (rf"^ *(ruleset|{_NAMING}) ⌖\d", "a name starts with a letter"),
    (
        rf"(ruleset|{_NAMING}) \w+⌖-|ruleset \w+ ⌖\w"
        rf'|{_NAMING} \w+ ⌖[\w ]+[:="]|⌖\w+[ -]\w+ *: *(line|shape|inherited)',
        "join a name's words with `_`",
    ),
    (r"\w: *⌖(size |length )?\d+\b *(,|}|$)", "a straight ship is written `line 3`"),
    (r"\blet \w+ *⌖\(", "a `let` names one value, and takes none in brackets"),
    (r'\bmap ⌖"|\w ⌖\[ *("[#.]|$)', 'a place is drawn as `map ["##.", ".##"]`'),
    (r'shape ⌖"', 'the rows go in a list, as in `shape ["##", "#."]`'),
    (r'\bon \w+.*: *⌖"', 'a reply is written `say "…"`'),
    (r"\b⌖?[A-Z]\d+⌖?:[A-Z]\d+", 'a place takes quotes, as in "B2:D4"'),
    (r'''", *⌖"|"⌖, *"''', "join places with `|`"),
    (r"=⌖[<>]|⌖=[<>]", "write `<=` or `>=`"),
    (r"⌖is\b", "compare with `==`, or ask for a kind with `in`"),
    (r": *if ⌖|⌖(then|implies)\b", "for “if A then B”, write `not A or B`"),
    (r": *(for|all|any|none|no|every|each) ⌖\w+ (in|of)\b", "write `all(… for s in ships)`"),
    (r"for (each|every) ⌖", "write `for s in ships`"),
    (r"\w⌖\[", "a function takes round brackets"),
    (r'say "[^"]*" *⌖\+', 'a value goes in braces, as in `say "Hit {ship.name}"`'),
    (r'^ *⌖("[^"]*"|\d\w*) *: *(line|shape)', "a kind has a name such as `patrol_boat`"),
    (r"⌖where\b", "write `if`"),
)
# How much of a line the patterns see on each side of the error.
_CHARACTERS_SEEN = 80


def hint_at(span: Span) -> str:
    """The hint for a parser that stopped at this span, or "" if no common mistake is there."""
    before = span.source.text[max(0, span.start - _CHARACTERS_SEEN) : span.start]
    start_of_line = before.rpartition("\n")[2]
    line = f"{start_of_line}⌖{line_from(span)[:_CHARACTERS_SEEN]}"
    for pattern, advice in _COMMON_MISTAKES:
        if any("⌖" in found[0] for found in re.finditer(pattern, line)):
            return advice
    return ""


def line_from(span: Span) -> str:
    """The line from the start of the span on. A long one is cut short."""
    return span.source.text[span.start : span.end + _CHARACTERS_SEEN].partition("\n")[0]
