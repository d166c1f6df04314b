"""The library's reference. Run as a module, this writes it anew from the docstrings.

It reads the source and imports none of it. So its text is the same under any Python, and with or
without the packages that the environments need.

A docstring is Markdown. A class describes its fields under `Attributes:`, one `name: text` to an
item. A paragraph that begins with `>>>` is an example, and `docs/PAGE.md` becomes a link.
"""

import ast
import re
import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/library-reference.md"
# Each public module, with the one that has its `__all__`.
MODULES = {
    "fleetrules": "fleetrules.api.exports",
    "fleetrules.testing": "fleetrules.testing",
    "fleetrules.envs": "fleetrules.envs",
}
# What gets a heading, by task. Any other member is an item under its class. A class that is not
# exported is found through the signature or field above it that names it.
GROUPS = {
    "Load rules": "load loads load_all catalogue house_rules Rules Rules.for_player Config Shelf",
    "Check boards": """Rules.check Rules.check_each Rules.check_many Rules.layout Rules.with_marks
        Rules.spots Report Violation Layout Spot""",
    "Count and sample layouts": """Rules.sample Rules.samples Rules.sample_array Rules.sample_arrays
        Rules.fleets Rules.enumerate Rules.count Rules.heatmap Rules.read_given Rules.marking
        Rules.sheet Samples Count Heatmap Marking""",
    "Play a game": "Game View LogEntry KnownCell Geometry bot hint Hint",
    "Shoot at one board": "Rules.shoot Rules.replies Rules.replies_by_move Reply",
    "Explain rules to players": """Rules.describe Rules.rulebook Rules.format_rulebook Rules.options
        Options""",
    "Test and compare rules": """Rules.test Rules.outcomes Rules.lint Rules.prove diff Outcome
        Finding Proof Difference""",
    "Simulate games": "simulate Simulation Variation",
    "Test a validator": """Rules.near_misses Rules.probe Rules.suite Rules.judge testing.layouts
        testing.near_misses NearMiss ProbeReport Suite""",
    "Solve and make puzzles": """Rules.solve Rules.solve_each Rules.puzzle Rules.puzzles
        Rules.booklet Solution Puzzle""",
    "Train an agent": "envs.one_player envs.two_players",
    "Support an editor": "format_rules vocabulary Completions Hover",
    "Errors": """FleetrulesError InputError RuleError BoardError InvalidBoard MoveError BotError
        Impossible Undecided AmbiguousShot WrongRecord NotUniformWarning""",
}
# The classes that users call to make one. They get all others from the library.
CONSTRUCTED = {"Game", "Shelf"}
# Members that other parts of the engine use, and that are no promise to users.
INTERNAL = {
    "AmbiguousShot": "move",
    "Diagnostic": "at excerpt",
    "Game": "moves_made play_bots tools_used",
    "InvalidBoard": "player",
    "Item": "is_explanation lead_in subject",
    "Picture": "is_board of_board of_shape",
    "Read": "known",
    "Rulebook": "headline items",
    "RuleError": "at",
}
OPENING = """\
# Library reference

<!-- `make docs` writes this page from the docstrings. Change those, and not this file. -->

Look up any function, class or field of the Python library here, by task. `help()` gives the same
text, and [the guide](library.md) shows how the parts fit together.

This page is the whole public interface, and what it leaves out may change. A class that is marked
"not exported" comes only from the library: use its members, but do not import it.
"""
# A wider block of code would have to be scrolled in the served manual.
_WIDTH = 88


class Definition(NamedTuple):
    """A function, a class, a field or a constant, with the module whose names it uses."""

    module: str
    node: ast.AST


@cache
def _statements(module):
    """The module's statements, with those in an `if` or a `with`, such as imports for types."""
    path = ROOT / "engine" / module.replace(".", "/")
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    body = ast.parse(path.read_text(encoding="utf-8")).body
    return [n for top in body for n in (top.body if isinstance(top, ast.If | ast.With) else [top])]


def _name_of(node):
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            return getattr(target, "id", None) or getattr(target, "attr", None)


def _find(module, name):
    """What the name means in that module, or None if the engine does not define it."""
    for node in reversed(_statements(module)):
        if _name_of(node) == name:
            return Definition(module, node)
        is_ours = isinstance(node, ast.ImportFrom) and node.module.startswith("fleetrules.")
        if is_ours and name in [alias.name for alias in node.names]:
            return _find(node.module, name)
    return None


@cache
def exported():
    """Each exported function and class, by its name without `fleetrules.` in front."""
    return {
        f"{public}.{name}".removeprefix("fleetrules."): _find(module, name)
        for public, module in MODULES.items()
        for name in ast.literal_eval(_find(module, "__all__").node.value)
    }


def _bases(cls):
    named = (base.id for base in cls.node.bases if isinstance(base, ast.Name))
    return [found for name in named if (found := _find(cls.module, name))]


def _members(cls):
    """The members of a class by name, with those of the bases that have no entry of their own."""
    members = {}
    for base in _bases(cls):
        members |= {} if base.node.name in exported() else _members(base)
    for node in cls.node.body:
        members[_name_of(node)] = Definition(cls.module, node)
        for statement in node.body if _name_of(node) == "__init__" else ():
            if ast.unparse(statement).startswith("self."):
                members[_name_of(statement)] = Definition(cls.module, statement)
    return members


def public_members(cls):
    left_out = [None, "model_config", *INTERNAL.get(cls.node.name, "").split()]
    return {n: m for n, m in _members(cls).items() if n not in left_out and n[0] != "_"}


def _docstring(node):
    """The text of a docstring, and what it says of each attribute."""
    text, _, attributes = (ast.get_docstring(node) or "").partition("\nAttributes:\n")
    items = re.split(r"^(\w+): ", textwrap.dedent(attributes), flags=re.MULTILINE)[1:]
    texts = (" ".join(each.split()) for each in items[1::2])
    return text.strip(), dict(zip(items[::2], texts, strict=True))


def _attributes(cls):
    inherited = {name: text for base in _bases(cls) for name, text in _attributes(base).items()}
    return inherited | _docstring(cls.node)[1]


def _is_method(node):
    decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
    return isinstance(node, ast.FunctionDef) and not any("property" in d for d in decorators)


def _heading(name):
    """A function has its module in front, so that `hint` and `Hint` get different anchors."""
    return f"fleetrules.{name}" if name[0].islower() else name


def _link(text, heading):
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{text}](#{anchor})"


def _contents_of(title):
    links = (_link(name, _heading(name)) for name in GROUPS[title].split())
    return f"- **{_link(title, title)}:** {', '.join(links)}"


class Reference:
    """The page as it is written. `undescribed` gathers the public names that have no text."""

    def __init__(self):
        self.undescribed = []
        self.classes = {}
        self._headed = [name for names in GROUPS.values() for name in names.split()]
        # The classes that are not exported and that the entries so far have named.
        self._met = {}
        parts = [OPENING.strip(), "\n".join(map(_contents_of, GROUPS))]
        for title, names in GROUPS.items():
            parts += [f"## {title}", *map(self._entry, names.split())]
            while waiting := [cls for name, cls in self._met.items() if name not in self.classes]:
                parts.append(self._class(waiting[0]))
        self.text = self._with_links("\n\n".join(parts)) + "\n"

    def _entry(self, name):
        owner, _, member = name.partition(".")
        if owner in exported() and member:
            found = _members(exported()[owner])[member]
        elif isinstance((found := exported()[name]).node, ast.ClassDef):
            return self._class(found)
        heading, text = _heading(name), self._required(name, _docstring(found.node)[0])
        return f"### {heading}\n\n{_code(self._signature(heading, found))}\n\n{text}"

    def _class(self, cls):
        name, (text, _) = cls.node.name, _docstring(cls.node)
        self.classes[name] = cls
        parts = [f"### {name}"]
        if name in CONSTRUCTED:
            call = self._signature(f"fleetrules.{name}", _members(cls)["__init__"])
            parts.append(_code(call))
        parts.append(self._required(name, text))
        bases = [base.node.name for base in _bases(cls) if base.node.name in exported()]
        notes = [f"It is a subclass of `{base}`." for base in bases]
        notes += [] if name in exported() else ["It is not exported."]
        members, described = public_members(cls), _attributes(cls)
        # An attribute that the docstring describes may have been removed since.
        self.undescribed += [f"{name}.{n}" for n in _docstring(cls.node)[1] if n not in members]
        items = [
            self._item(name, member, found, described)
            for member, found in sorted(members.items(), key=lambda m: _is_method(m[1].node))
            if f"{name}.{member}" not in self._headed
        ]
        return "\n\n".join(filter(None, [*parts, " ".join(notes), "\n".join(items)]))

    def _item(self, owner, name, member, attributes):
        node = member.node
        text = _docstring(node)[0] if isinstance(node, ast.FunctionDef) else attributes.get(name)
        if _is_method(node):
            is_of_class = any(ast.unparse(d).endswith("method") for d in node.decorator_list)
            head = f"`{self._signature(f'{owner}.{name}' if is_of_class else name, member)}`"
        elif annotation := getattr(node, "returns", None) or getattr(node, "annotation", None):
            head = f"`{name}: {self._type(member.module, annotation)}`"
        elif isinstance(node.value, ast.Constant):
            head = f"`{name}: {type(node.value.value).__name__}`"
        else:
            head = f"`{name}`"
        text = " ".join(self._required(f"{owner}.{name}", text).split())
        return f"- {head} – {text}"

    def _required(self, name, text):
        if not text:
            self.undescribed.append(name)
        return re.sub(r"^>>> (.+\n?)+", lambda m: _example(m[0]), text or "", flags=re.MULTILINE)

    def _signature(self, name, function):
        """The call with its defaults and its result. The docstring says what each argument is."""
        module, node = function
        result = self._type(module, node.returns)
        call = f"{name}({', '.join(_parameters(function))})"
        return call if result == "None" else f"{call} -> {result}"

    def _type(self, module, node):
        """An annotation, with each of the engine's aliases replaced by what it stands for."""
        match node:
            case ast.Constant(value=str(text)):
                return self._type(module, ast.parse(text, mode="eval").body)
            case ast.Name(id="Array") | ast.Subscript(value=ast.Name(id="NDArray")):
                return "numpy.ndarray"
            case ast.Name(id=name) if found := _find(module, name):
                if not isinstance(found.node, ast.ClassDef):
                    return self._type(found.module, found.node.value)
                if name not in exported():
                    self._met.setdefault(name, found)
            case ast.Subscript(value=ast.Name(id="Literal"), slice=words):
                return " | ".join(
                    self._type(module, word)
                    if isinstance(word, ast.Name)
                    else ast.unparse(word).replace("'", '"')
                    for word in (words.elts if isinstance(words, ast.Tuple) else [words])
                )
            case ast.Subscript(value=ast.Name(id="ClassVar"), slice=inner):
                return self._type(module, inner)
            case ast.Subscript(value=ast.Name(id="Annotated"), slice=ast.Tuple(elts=[inner, *_])):
                return self._type(module, inner)
            case ast.Subscript(value=outer, slice=inner):
                return f"{self._type(module, outer)}[{self._type(module, inner)}]"
            case ast.Attribute(attr=name):
                return name
            case ast.Tuple(elts=items):
                return ", ".join(self._type(module, item) for item in items)
            case ast.List(elts=items):
                return f"[{self._type(module, ast.Tuple(items))}]"
            case ast.BinOp(left=left, right=right):
                return f"{self._type(module, left)} | {self._type(module, right)}"
        return ast.unparse(node)

    def _with_links(self, text):
        """The text with a link for each name that has a heading, and for each page."""
        headings = re.findall(r"^### (.*)", text, re.MULTILINE)
        names = "|".join(map(re.escape, headings))
        text = re.sub(rf"`({names})`", lambda m: _link(m[0], m[1]), text)
        return re.sub(r"docs/([\w-]+\.md)", r"[\1](\1)", text)


def _parameters(function):
    args = function.node.args
    required = [None] * (len(args.args) - len(args.defaults))
    by_place = zip(args.args, required + args.defaults, strict=True)
    shown = [_parameter(*each) for each in by_place if each[0].arg not in ("self", "cls")]
    by_name = [_parameter(*p) for p in zip(args.kwonlyargs, args.kw_defaults, strict=True)]
    if args.kwarg:
        # Only the ways to sample have `**options`, which follow `n` and `seed` in `_sampler`.
        by_name += _parameters(_members(exported()["Rules"])["_sampler"])[2:]
    star = [f"*{args.vararg.arg}"] if args.vararg else ["*"] if by_name else []
    return shown + star + by_name


def _parameter(argument, default):
    if isinstance(default, ast.Attribute):
        default = _find(f"fleetrules.{default.value.id}", default.attr).node.value
    value = "" if default is None else "=" + ast.unparse(default).replace("'", '"')
    return argument.arg + value


def _code(signature):
    """A signature as a block, in lines that break only after a comma."""
    unbroken = re.sub("(?<!,) ", "\0", signature)
    lines = textwrap.fill(unbroken, _WIDTH, subsequent_indent="    ", break_long_words=False)
    return "```py\n" + lines.replace("\0", " ") + "\n```"


def _example(text):
    return f"```python\n{text.rstrip()}\n```\n"


if __name__ == "__main__":
    PAGE.write_text(Reference().text, encoding="utf-8")
