"""Byte-compile the engine in /work/source, then ask it for the files that the page is built on."""

import dataclasses
import importlib
import json
import marshal
import site
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path

WORK = Path("/work")
INSTALLED = Path(site.getsitepackages()[0])
HEADER = MAGIC_NUMBER + bytes(12)  # the rest describes a source file, and is not read without one


def write_bytecode(file: Path) -> None:
    """What py_compile does, which is not in the trimmed runtime."""
    # Use the path in the "source" pack, so that `inspect.getsource` works once that has loaded.
    installed_path = INSTALLED / file.relative_to(WORK / "source")
    code = compile(file.read_bytes(), installed_path, "exec", dont_inherit=True)
    file.with_suffix(".pyc").write_bytes(HEADER + marshal.dumps(code))


for file in list((WORK / "source").rglob("*.py")):
    write_bytecode(file)
    file.unlink()
sys.path.insert(0, str(WORK / "source"))

schema = importlib.import_module("boosting_lab.rpc.codegen").generate_typescript()
(WORK / "schema.ts").write_text(schema, encoding="utf-8")
(WORK / "opening.bin").write_bytes(
    importlib.import_module("boosting_lab.rpc.default_run").encode_default_run()
)
tables = importlib.import_module("boosting_lab.data.bundled").CATALOGUE.values()
(WORK / "credits.json").write_text(json.dumps([dataclasses.asdict(table) for table in tables]))
