"""Reads a `Rulebook` back from its JSON."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from fleetrules.errors import InputError
from fleetrules.rulebook.book import Rulebook

_READER = TypeAdapter(Rulebook)


def read(book: Any) -> Rulebook:
    try:
        return _READER.validate_python(book)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the whole"
        raise InputError(f"this is not the JSON of a rulebook: {where}: {first['msg']}") from None
