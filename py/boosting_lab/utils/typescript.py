"""An annotation that gives a Python type's name in the page's generated TypeScript."""

from dataclasses import dataclass
from typing import Annotated


@dataclass(frozen=True)
class TypeScriptType:
    """Use as `Annotated[T, TypeScriptType("Float32Array")]`. Only the build calls its methods."""

    name: str

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> dict[str, str]:
        return {"type": "any"}

    def __get_pydantic_json_schema__(self, schema: object, handler: object) -> dict[str, str]:
        return {"tsType": self.name}


# A float that can be NaN or infinite, which reaches the page as null.
NullableFloat = Annotated[float, TypeScriptType("number | null")]
