"""What programs can rely on, as flat facts that a later release must still have.

A release pins those of them that its user docs show. A fact is one line. Those with `needs` say
what a caller must give, so a release may lose them but not gain them; every other fact must stay.
"""

import dataclasses
import inspect
import json
import random
import typing

from typer.main import get_command

import fleetrules
from fleetrules.cli.main import app_for

POND = """ruleset pond
param spare = 1
board { width: 4 height: 3 }
fleet { destroyer: line 2  boat: shape ["H"] }
adjacency { touch: never }
rule ashore "No ship on D1": not overlaps(ships, "D1")
claim few: cells(ships & row(1)) < 2
shots { weapon bomb: line 2, uses 1  on hit: say "Hit", reveal around(cell) }
test "one" { board: ["##..", "....", "..#."] expect: valid }
"""
FILES = {
    "pond.rules": POND,
    "mere.rules": 'ruleset mere extends "pond.rules" shots { on miss: say "Splash" }',
    "tarn.rules": 'ruleset tarn extends "pond.rules" rule ashore: not overlaps(ships, "A1")',
    "valid.txt": "##..\n....\n..#.\n",
    "invalid.txt": "##..\n..#.\n....\n",
    "some.txt": "destroyer A1 B1\n",
    "puzzle.txt": "<??? 2\n???? 0\n???? 1\n1 1 1 0\n",
}
CALLS = [
    "check -r pond.rules valid.txt invalid.txt",
    "shoot -r pond.rules valid.txt A1 D3",
    "shoot -r pond.rules invalid.txt A1",
    "sample -r pond.rules --seed 1",
    "sample -r pond.rules --seed 1 --any",
    "sample -r pond.rules --seed 1 --breaking ashore",
    "enumerate -r pond.rules -n 1",
    "count -r pond.rules",
    "heatmap -r pond.rules",
    "probe -r pond.rules --each -- true",
    "test pond.rules",
    "lint pond.rules",
    "prove -r pond.rules overlaps(ships,corners)",
    "diff pond.rules mere.rules",
    "diff pond.rules tarn.rules",
    "rules list",
    "rules show pond.rules",
    "replay game.json",
    "simulate -r pond.rules -n 40 --seed 1",
    "solve -r pond.rules --count puzzle.txt",
    "puzzle -r pond.rules --seed 1",
    "check -r pond.rules --partial some.txt",
    "spots boat -r pond.rules --given some.txt",
    "solve -r pond.rules --explain puzzle.txt",
    "suite -r pond.rules -n 6 --seed 1 --out homework",
]


def _parameters(name, function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return
    for position, p in enumerate(p for p in parameters if p.name != "self"):
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.VAR_POSITIONAL):
            yield f"{name} takes argument {position}"
            yield f"{name} takes {p.name} at {position}"
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
            yield f"{name} takes {p.name}="
            if p.default is p.empty:
                yield f"{name} needs {p.name}"
        for options in getattr(p.annotation, "__args__", ()) if p.kind is p.VAR_KEYWORD else ():
            yield from (f"{name} takes {key}=" for key in options.__annotations__)


def _members(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("fleetrules")]
    names = {name for base in ours for name in vars(base)} | set(getattr(cls, "model_fields", ()))
    names -= {"at"}  # RuleError.at takes a private type.
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def library():
    for name in fleetrules.__all__:
        thing = getattr(fleetrules, name)
        yield f"{name} is exported"
        if hasattr(thing, "model_rebuild"):
            thing.model_rebuild()  # pydantic makes the signature when the model is first used.
        yield from _parameters(name, thing)
        if inspect.isclass(thing):
            bases = [base.__name__ for base in thing.__mro__[1:]]
            yield from (f"{name} is a {base}" for base in bases if base in fleetrules.__all__)
            for member in _members(thing):
                yield f"{name} has {member}"
                method = getattr(thing, member, None)
                if inspect.isroutine(method) and callable(method):
                    yield from _parameters(f"{name}.{member}", method)
    for name, value in _unexported().items():
        yield from _attributes(name, value)


def environments():
    from fleetrules import envs

    for name in envs.__all__:
        yield f"{name} is exported"
        yield from _parameters(name, getattr(envs, name))
        env = getattr(envs, name)(fleetrules.loads(POND))
        members = [*_members(type(env)), *(m for m in vars(env) if not m.startswith("_"))]
        yield from (f"{name}() has {member}" for member in members)
        yield from (f"{name}().planes has {plane}" for plane in env.planes)


def finished_game(rules, seed=1):
    game, rng = fleetrules.Game(rules, *rules.fleets(seed)[:-1]), random.Random(seed)
    while not game.over:
        game.fire(fleetrules.bot("hunt")(game.view(game.turn), rng))
    return game


def _unexported():
    """Values whose classes users meet, though they cannot import them."""
    rules = fleetrules.loads(POND)
    game = fleetrules.Game(rules, FILES["valid.txt"], FILES["valid.txt"])
    heard = game.fire("A1")
    view = game.view(0)
    try:
        fleetrules.loads("ruleset broken rule")
    except fleetrules.RuleError as error:
        diagnostics = error.diagnostics
    return {
        "Game.fire()": heard,
        "Game.moves": game.moves,
        "View.fired": view.fired,
        "View.received": game.view(1).received,
        "View.preview()": view.preview("bomb@A2"),
        "View.ships_at()": view.ships_at("A1"),
        "Layout.ships": view.own.ships,
        "RuleError.diagnostics": diagnostics,
    }


def _attributes(path, value):
    if hasattr(value, "_fields") or dataclasses.is_dataclass(value):
        names = getattr(value, "_fields", None) or [f.name for f in dataclasses.fields(value)]
        for name in (name for name in names if not name.startswith("_")):
            yield f"{path} has {name}"
            yield from _attributes(f"{path}.{name}", getattr(value, name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _attributes(f"{path}[]", item)


def _choices(command, parameter):
    annotation = typing.get_type_hints(command.callback).get(parameter.name)
    return typing.get_args(annotation) if typing.get_origin(annotation) is typing.Literal else ()


def flags(command=None, name="fleetrules"):
    command = command or get_command(app_for([]))
    yield f"{name} is a command"
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for p in command.params:
        for spelling in [f"argument {arguments.index(p)}"] if p in arguments else p.opts:
            value = "" if p in arguments or p.is_flag else " VALUE"
            yield f"{name} takes {spelling}{value}"
            yield from (f"{name} takes {spelling} {c}" for c in _choices(command, p))
            if p.multiple or p.nargs == -1:
                yield f"{name} takes {spelling} many times"
            if p.required:
                yield f"{name} needs {spelling}"
    for word, child in getattr(command, "commands", {}).items():
        yield from flags(child, f"{name} {word}")


def _fields(path, value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(f"{path}.{'N' if key.isdecimal() else key}", item)
    elif isinstance(value, list):
        yield f"{path} is a list"
        for item in value:
            yield from _fields(f"{path}[]", item)
    if not isinstance(value, list | dict | None):
        yield f"{path} is a {'number' if type(value) in (int, float) else type(value).__name__}"
    yield f"{path} is there"


def json_fields(folder, run):
    """`run` takes a command's arguments, runs it in the folder, and gives its status and output."""
    for name, text in FILES.items():
        (folder / name).write_text(text)
    finished_game(fleetrules.loads(POND)).save(folder / "game.json")
    for call in CALLS:
        words, dashes, program = call.partition(" -- ")
        status, output = run([*words.split(), "--json", *dashes.split(), *program.split()])
        yield f"{call} exits {status}"
        for line in output.splitlines():
            yield from _fields(f"{call}: $", json.loads(line))


def _schema(path, schema, schemas, is_request):
    if "$ref" in schema:
        # A schema that holds itself is followed once.
        name = schema["$ref"].rpartition("/")[2]
        schema, schemas = schemas[name], schemas | {name: {}}
    for option in schema.get("anyOf", ()):
        yield from _schema(path, option, schemas, is_request)
    if "items" in schema:
        yield from _schema(f"{path}[]", schema["items"], schemas, is_request)
    yield from (f"{path} may be {word}" for word in schema.get("enum", ()))
    for key, field in schema.get("properties", {}).items():
        yield f"{path} has {key}"
        if is_request and key in schema.get("required", ()):
            yield f"{path} needs {key}"
        yield from _schema(f"{path}.{key}", field, schemas, is_request)


def routes(openapi):
    schemas = openapi["components"]["schemas"]
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield f"{route} is a route"
            parts = {"body": operation.get("requestBody", {}), **operation["responses"]}
            queries = (p for p in operation.get("parameters", ()) if p["in"] == "query")
            yield from (f"{route} takes {query['name']}" for query in queries)
            for name in ("body", "200", "201", "422"):
                for form in parts.get(name, {}).get("content", {}).values():
                    yield from _schema(f"{route} {name}", form["schema"], schemas, name == "body")


def broken(pinned, current):
    """The facts that were lost, and the new demands on calls that were pinned."""
    pinned, current = set(pinned), set(current)
    subjects = {fact.partition(verb)[0] for fact in pinned for verb in (" has ", " is ")}
    # That a class is pinned does not mean that users call it.
    subjects -= {name for name in fleetrules.__all__ if inspect.isclass(getattr(fleetrules, name))}
    subjects |= {fact.partition(" takes ")[0] for fact in pinned}
    lost = {fact for fact in pinned - current if " needs " not in fact}
    demands = {f for f in current - pinned if " needs " in f and f.split(" needs ")[0] in subjects}
    return sorted(lost | demands)
