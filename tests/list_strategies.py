"""Strategies for a game with house rules and settings, which tests/list_model.py can judge.

The files of one list keep to a few topics, so that they often speak of the same thing.
"""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.list_model import Drops, DropsLines, File, Misfit, Rule, Says, is_final, state_of
from tests.oracle import Kind, cells_of
from tests.scopes import constant, pick
from tests.shot_block import ALWAYS, EVERYWHERE, Action, Line, Weapon
from tests.strategies import forbid_near_copies

BLOCKS = {"board": ("width", "height", "land"), "adjacency": ("touch", "gap")}
# For each game, cells in its labels, as functions of the board's height. No text is in both.
CELLS = {
    "pond": {"B1": lambda height: (0, 1), "C2": lambda height: (1, 2)},
    "lake": {"A1": lambda height: (height - 1, 0), "B3": lambda height: (height - 2, 2)},
}
LABELS_OF_THE_LAKE = "board { columns: numbers rows: letters call: row_first origin: bottom_left }"
TOPICS = ["width", "land", "touch", "per_turn", "limit", "announce", "rule", "bonus", "bomb"]
TOPICS += ["boat", "mine"] * 2 + ["miss", "hit", "hit", "sunk"] * 2
# What settings may say of a topic.
KEYS = {
    "width": [("width", 4), ("width", 3)],
    "land": [("height", 3)],
    "rule": [("height", 3), ("fleet", [2, 1])],
    "touch": [("touch", "anywhere"), ("gap", 1)],
    "per_turn": [("per_turn", 2)],
    "limit": [("limit", 3)],
    "announce": [("announce", "each"), ("announce", "totals")],
    "bonus": [("bonus", 3)],
    "boat": [("boat", 0), ("boat", 1), ("fleet", [2, 1]), ("fleet", [1, 1])],
    "mine": [("mine", 2), ("mine", 1), ("fleet", [2])],
}


class Listed(NamedTuple):
    """A list of entries, perhaps a file that extends them all, and settings."""

    entries: tuple[File, ...]
    own: File | None
    settings: dict

    @property
    def files(self):
        chains = [file for entry in self.entries for file in entry.chain]
        return list(dict.fromkeys([*chains, self.own] if self.own else chains))

    @property
    def names(self):
        return [self.own.name] if self.own else [entry.name for entry in self.entries]

    @property
    def state(self):
        return state_of(*self)

    def _repr_pretty_(self, printer, _):
        """How Hypothesis shows a failing example."""
        heading = f"{'+'.join(self.names)} with {self.settings}"
        printer.text("\n\n".join([heading, *(file.text for file in self.files)]))


def _setting(word, text, value):
    block = next((block for block, words in BLOCKS.items() if word in words), "shots")
    subject = "touch" if word == "gap" else word
    return Says(subject, f"{block} {{ {word}: {text} }}", value, "inherited" in text)


def _kind(*fields, **more):
    kind = Kind(*fields, **more)
    return Says(kind.name, f"fleet {{ {kind.text} }}", kind)


def _wider_gap(old):
    if old == "touch: corners":
        raise Misfit
    gap = {"touch: anywhere": 0, "touch: never": 1}.get(old)
    return f"gap: {(int(old[-1]) if gap is None else gap) + 1}"


def _longer_limit(old):
    if old is None:
        raise Misfit
    return old + 2


def _settings_on(topic, text, cell):
    match topic:
        case "width":
            values = [("3", 3), ("4", 4), ("inherited + 1", lambda old: old + 1)]
        case "land":
            values = [
                (f'"{text}"', lambda height: frozenset([cell(height)])),
                ("none", lambda height: frozenset()),
                (f'inherited | "{text}"', lambda old: lambda height: old(height) | {cell(height)}),
            ]
        case "touch":
            words = [_setting(topic, w, f"touch: {w}") for w in ("anywhere", "corners", "never")]
            gaps = [("0", "gap: 0"), ("inherited + 1", _wider_gap)]
            return words + [_setting("gap", *each) for each in gaps]
        case "per_turn":
            values = [
                ("2", lambda s, v: 2),
                ("count(own)", lambda s, v: len(v["own"])),
                ("inherited + 1", lambda old: lambda s, v: old(s, v) + 1),
                ("2 * inherited", lambda old: lambda s, v: 2 * old(s, v)),
            ]
        case "limit":
            values = [("4", 4), ("5", 5), ("none", None), ("inherited + 2", _longer_limit)]
        case "announce":
            values = [(word, word) for word in ("each", "after", "totals")]
    return [_setting(topic, *each) for each in values]


def _kinds_called(word):
    changes = {
        "inherited, count 0..1": lambda old: old._replace(fewest=0, most=1),
        "inherited or line 3": lambda old: old._replace(shapes=(*old.shapes, 3)),
        "inherited, diagonal": lambda old: old._replace(option="diagonal"),
    }
    is_decoy = word == "mine"
    return [
        _kind(word, (1,), is_decoy=is_decoy),
        _kind(word, (1,), "", 1, 2, is_decoy=is_decoy),
        _kind(word, (2,)),
        *(Says(word, f"fleet {{ {word}: {text} }}", f, True) for text, f in changes.items()),
    ]


def _rules(text, cell):
    def keeps_off(word):
        return lambda named, grid: cell(grid.height) not in cells_of(named[word])

    rules = {word: Rule(keeps_off(word)) for word in ("ships", "decoys")}
    rules["boat"] = Rule(keeps_off("boat"), needs=("boat",))
    return [Says("dry", f'rule dry: not overlaps({w}, "{text}")', r) for w, r in rules.items()]


def _bomb(length):
    covers = "", lambda s, v: v["grid"].struck(["#" * length], *v["cell"])
    weapon = Weapon("bomb", "", covers, False, None, False, EVERYWHERE, ALWAYS)
    return Says("bomb", f"shots {{ weapon bomb: line {length} }}", weapon)


def _line(event, actions, condition=ALWAYS, is_also=False, inherits=False):
    head = f"also on {event}" if is_also else f"on {event}"
    if condition is not ALWAYS:
        head += f" if {condition[0]}"
    written = ", ".join(["inherited"] * inherits + [action.text for action in actions])
    return Line(f"{head}: {written}", is_also, event, condition, actions, inherits)


def _speech(word, text):
    return Action(word, f'{word} "{text}"', constant("", text))


AGAIN = Action("shoot", "shoot again", constant("", 1))


def _drawn_line(draw, event, name, topics, text, cell):
    """What it tells shows in which order the lines have run."""
    conditions = [
        ("round > 1", lambda s, v: v["round"] > 1),
        (f'cell != "{text}"', lambda s, v: v["cell"] != {cell(v["grid"].height)}),
        *[("round >= bonus", lambda s, v: v["round"] >= v["bonus"])] * 2 * ("bonus" in topics),
    ]
    actions = [_speech("say", name), _speech("tell", name)]
    actions = pick(draw, [actions, actions[1:], [_speech("say", "Alike")], [actions[0], AGAIN]])
    form = pick(draw, [{}, {}, {"inherits": True}, {"inherits": True}, {"is_also": True}])
    return _line(event, actions, pick(draw, [ALWAYS, ALWAYS, pick(draw, conditions)]), **form)


def _game(name, preamble, *statements):
    size = _setting("width", "3", 3), _setting("height", "2", 2)
    return File(name, (), (*size, _kind("tug", (2,)), *statements), preamble)


def _pond(draw, topics):
    """The game. It has the usual labels, as the other models do."""
    statements = [_line("sunk", [_speech("say", "Sunk")])]
    statements += [_line("hit", [_speech("say", "Hit"), *pick(draw, [[], [AGAIN]])])]
    options = {"boat": _kind("boat", (1,)), "limit": _setting("limit", "6", 6), "bomb": _bomb(2)}
    options |= {"bonus": Says("bonus", "param bonus = 1", 1)}
    for topic, statement in options.items():
        if topic in (*topics, "boat") and pick(draw, [True, True, True, False]):
            statements.append(statement)
    return _game("pond", "", *statements)


def _file(draw, name, parents, topics):
    files = [file for parent in parents for file in parent.chain]
    known = {each.word for file in files for each in file.of(Says) if not each.inherits}
    text, cell = pick(draw, CELLS[files[0].name].items())
    statements = {}
    for _ in range(pick(draw, [1, 2, 2, 3])):
        match topic := pick(draw, topics):
            case "miss" | "hit" | "sunk" | "bomb":
                options = [_drawn_line(draw, topic, name, topics, text, cell)] * 6
                options += [DropsLines(topic)]
                if topic == "bomb":
                    options = [_bomb(2), _bomb(3), *options[3:] * ("bomb" in known)]
            case "boat" | "mine":
                options = _kinds_called(topic)
            case "rule":
                options = _rules(text, cell)
            case "bonus":
                options = [Says(topic, f"param bonus = {n}", n) for n in (1, 2)]
            case _:
                options = _settings_on(topic, text, cell)
        word = "dry" if topic == "rule" else topic
        if word in known and word in ("boat", "mine", "dry", "bonus", "bomb"):
            options += [Drops(word)] * (1 + len(options) // 4)
        new = pick(draw, options)
        is_one_of_many = isinstance(new, Line) and not is_final(new)
        statements[type(new), new.text if is_one_of_many else word] = new
    # A line after one that ends its event would never run.
    ordered = sorted(statements.values(), key=lambda x: isinstance(x, Line) and is_final(x))
    return File(name, parents, tuple(ordered))


@st.composite
def lists(draw):
    forbid_near_copies(draw)
    topics = [pick(draw, TOPICS) for _ in range(pick(draw, [1, 2, 2, 3, 4]))]
    pond, lake = _pond(draw, topics), _game("lake", LABELS_OF_THE_LAKE, _kind("boat", (3,)))
    files = []
    for name in "abcde"[: pick(draw, [2, 3, 3, 4, 5])]:
        files.append(_file(draw, name, (pick(draw, [pond, pond, lake, *files]),), topics))
    game = pick(draw, [pond] * 8 + [file for file in files if file.chain[0] is pond])
    later = [file for file in draw(st.permutations(files)) if pick(draw, [True] * 5 + [False])]
    entries = (game, *(later or files), *pick(draw, [[]] * 28 + [files[:1]] * 3 + [[lake]]))
    own = _file(draw, "own", entries, topics) if pick(draw, [False, False, True]) else None
    keys = [key for topic in topics for key in KEYS.get(topic, ())]
    count = pick(draw, [0, 0, 1, 2]) if keys else 0
    settings = dict(pick(draw, keys) for _ in range(count))
    if "fleet" in settings:  # The manual leaves open what a count says of a kind that it replaces.
        settings = {key: value for key, value in settings.items() if key not in ("boat", "mine")}
    return Listed(entries, own, settings)
