"""Write web/src/generated/rpc.ts from the type annotations of the engine's RPC handlers."""

import importlib
import json
import pkgutil
import subprocess
import sys
import types
import typing
from collections.abc import Iterator
from typing import Any

from pydantic import ConfigDict, TypeAdapter
from pydantic.alias_generators import to_camel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue

from sitebuild.tools import NODE_MODULES, ROOT, WEB

sys.path.insert(0, str(ROOT / "py"))
from boosting_lab.rpc import handlers
from boosting_lab.rpc.handler import HANDLERS, Handler
from boosting_lab.runs.session import PackRequest

OUTPUT_PATH = WEB / "src" / "generated" / "rpc.ts"
BANNER = """\
// Written by scripts/generate_rpc_types.py. Change the Python, not this file.
import type { Settings } from "./schema";
"""
CONFIG = ConfigDict(alias_generator=to_camel)


class SchemaGenerator(GenerateJsonSchema):
    """The dialect of JSON Schema that json-schema-to-typescript reads."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # each title would become a type alias

    def field_is_required(self, field: Any, total: bool) -> bool:
        return self.mode == "serialization" or super().field_is_required(field, total)

    def tuple_schema(self, schema: Any) -> JsonSchemaValue:
        result = super().tuple_schema(schema)
        if "prefixItems" in result:
            result["items"] = result.pop("prefixItems")
        return result

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])  # a default beside $ref would copy the type


def get_response_type(handler: Handler) -> Any:
    """What the handler returns, or yields apart from its pack requests and pauses."""
    return_type = typing.get_type_hints(handler, include_extras=True)["return"]
    if typing.get_origin(return_type) is not Iterator:
        return return_type
    yielded = typing.get_args(typing.get_args(return_type)[0])
    responses = tuple(member for member in yielded if member not in (PackRequest, types.NoneType))
    return typing.Union[responses] if responses else None  # noqa: UP007


def build_json_schema() -> JsonSchemaValue:
    for module in pkgutil.iter_modules(handlers.__path__):
        importlib.import_module(f"{handlers.__name__}.{module.name}")
    inputs: list[tuple[str, JsonSchemaMode, TypeAdapter[Any]]] = []
    for name, handler in HANDLERS.items():
        # Inside a list, because pydantic applies a config only to a dataclass that is nested.
        request_type: Any = typing.get_type_hints(handler)["request"]
        request_list: Any = types.GenericAlias(list, request_type)
        response_list: Any = types.GenericAlias(list, get_response_type(handler))
        inputs.append((name, "validation", TypeAdapter(request_list, config=CONFIG)))
        inputs.append((name, "serialization", TypeAdapter(response_list, config=CONFIG)))
    schemas, definitions = TypeAdapter.json_schemas(inputs, schema_generator=SchemaGenerator)
    if ambiguous := [name for name in definitions["$defs"] if "__" in name]:
        sys.exit(f"RPC dataclasses must have distinct names: {', '.join(ambiguous)}")
    calls = {
        name: build_object_schema(
            request=schemas[name, "validation"]["items"],
            response=schemas[name, "serialization"]["items"],
        )
        for name in HANDLERS
    }
    return {"title": "Calls", **build_object_schema(**calls), **definitions}


def build_object_schema(**properties: JsonSchemaValue) -> JsonSchemaValue:
    return {"type": "object", "properties": properties, "required": list(properties)}


def main() -> None:
    converter = NODE_MODULES / "json-schema-to-typescript/dist/src/cli.js"
    typescript = subprocess.run(
        ["node", converter, "--additionalProperties=false", "--bannerComment="],
        input=json.dumps(build_json_schema()),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    OUTPUT_PATH.write_text(BANNER + typescript, encoding="utf-8")
    print(f"Wrote {len(HANDLERS)} calls to {OUTPUT_PATH.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
