"""A tool's parameters, from its JSON schema."""

from dataclasses import dataclass
from typing import Any

from hey_reachy.words.wording import plain_words

MOST_DEPTH = 8  # a schema may refer to itself


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    """A JSON type. For a list, that of its items."""
    is_required: bool
    is_list: bool
    choices: tuple[Any, ...]
    description: str

    @property
    def spoken_name(self) -> str:
        return self.name.replace("_", " ")

    @property
    def words(self) -> list[str]:
        return plain_words(f"{self.spoken_name} {self.description}")

    @property
    def about(self) -> str:
        """As the reader was fitted on it."""
        kind = "number" if self.is_number else "switch" if self.kind == "boolean" else "text"
        choices = " ".join(map(str, self.choices)).replace("_", " ")
        return " ".join(f"{self.spoken_name} {choices or kind} {self.description}".split())

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "number") and not self.is_list


def parameters_of(whole: dict[str, Any]) -> dict[str, Parameter]:
    found = {}
    for name, given in whole.get("properties", {}).items():
        schema = _resolved(given, whole)
        is_list = schema.get("type") == "array"
        item = _resolved(schema.get("items"), whole) if is_list else schema
        description = str(schema.get("description", ""))
        found[name] = Parameter(
            name,
            item.get("type", "string"),
            name in whole.get("required", ()),
            is_list,
            tuple(each for each in item.get("enum", ()) if each is not None),
            "" if description == f"Parameter {name}" else description,  # Strands' stand-in
        )
    return found


def _resolved(schema: Any, whole: dict[str, Any], depth: int = 0) -> dict[str, Any]:
    """With references followed, and the first of its alternatives that is not null."""
    if not isinstance(schema, dict) or depth > MOST_DEPTH:
        return {}
    if isinstance(types := schema.get("type"), list):
        schema = schema | {"type": next((each for each in types if each != "null"), "string")}
    if "const" in schema:
        schema = schema | {"enum": [schema["const"]]}
    inner = [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]
    if "$ref" in schema:
        inner = [whole.get("$defs", {}).get(str(schema["$ref"]).rpartition("/")[2])]
    options = (_resolved(each, whole, depth + 1) for each in inner)
    return {**next((each for each in options if each.get("type") != "null"), {}), **schema}
