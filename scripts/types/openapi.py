"""Prints the OpenAPI schema, with the fields described as in the library's docstrings."""

import inspect
import json
import re
from unittest.mock import Mock

import fleetrules
from fleetrules.play import replies
from fleetrules.rulebook import book
from fleetrules.web import answers
from fleetrules.web.app import create_app

ATTRIBUTES = "\n\nAttributes:\n"
ENTRY = re.compile(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", re.MULTILINE)
# Where the class of a schema is looked for by its name.
MODULES = (fleetrules, answers, replies)
# The schemas whose names would lead to no class or a wrong one. A reply's JSON is unlike its class.
CLASSES = {
    "Board": fleetrules.Geometry,
    "Book": book.Rulebook,
    "Reply": object,
    "Rulebook": book.Rulebook,
    "Sample": fleetrules.Layout,
}


def descriptions(cls):
    """What a class and its bases say of their attributes and properties, by name."""
    found = {}
    for base in reversed(cls.__mro__):
        entries = ENTRY.findall(inspect.cleandoc(base.__doc__ or "").partition(ATTRIBUTES)[2])
        found |= {name: inspect.cleandoc(text) for name, text in entries}
    properties = inspect.getmembers(cls, lambda member: isinstance(member, property))
    return found | {name: inspect.getdoc(member) for name, member in properties if member.__doc__}


def describe(schema):
    """Describes the fields of a model, given as the dictionary that was read from its schema."""
    name = schema.get("title")
    if isinstance(name, str) and "properties" in schema:
        named = (getattr(module, name) for module in MODULES if hasattr(module, name))
        cls = CLASSES.get(name) or next(named, object)
        for field, text in descriptions(cls).items():
            if field in schema["properties"]:
                schema["properties"][field].setdefault("description", text)
        schema["description"] = schema.get("description", "").partition(ATTRIBUTES)[0]
        if name == "Layout":
            schema["description"] = "A whole fleet on the board."
            schema["properties"]["ships"]["items"] = {"$ref": "#/components/schemas/PlacedShip"}
    return schema


# Only requests would use the two arguments.
text = json.dumps(create_app(services=Mock(), hosts=Mock()).openapi())
print(json.dumps(json.loads(text, object_hook=describe)))
