"""Annotations with which a model's JSON Schema tells exactly what its JSON holds."""

from types import GenericAlias
from typing import Any, NamedTuple

from pydantic import ConfigDict, GetJsonSchemaHandler


def always_sent(*, but: tuple[str, ...] = ()) -> ConfigDict:
    """The config of a model whose JSON has every field, with a default or not, `but` for some."""

    def mend(schema: dict[str, Any]) -> None:
        schema["required"] = [name for name in schema["properties"] if name not in but]

    return ConfigDict(json_schema_extra=mend)


class SentAs(NamedTuple):
    """Gives a field the schema of another type, against which no time is spent checking it."""

    type: Any

    def __get_pydantic_json_schema__(self, _: Any, handler: GetJsonSchemaHandler) -> Any:
        from pydantic import TypeAdapter

        # As a list's item a model is referred to by its name. By itself it would be written out.
        listed: Any = GenericAlias(list, self.type)
        return handler(TypeAdapter(listed).core_schema)["items"]
