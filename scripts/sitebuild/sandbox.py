"""The files of the sandbox that runs users' Python. See web/src/sandbox/."""

import json
import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .bundle import bundle_entry_point, write_asset
from .page import build_sandbox_document
from .pyodide import PYODIDE
from .tools import BuildError

EXPORT_BINDING = re.compile(r'(\w+)=Module\["\1"\]=wasmExports\["(\w+)"\];')


@dataclass
class Sandbox:
    frame_script: str  # inline in the frame, so the page's policy must allow its hash
    constants: dict[str, str]  # for the page's bundle


def build_sandbox(assets: Path, runtime_files: dict[str, Any], library_pack: str) -> Sandbox:
    """Bundle the sandbox's scripts. It reuses the engine's archives, with `library_pack` on top."""
    frame_script = bundle_classic_script("src/sandbox/frame.ts", {})
    worker_bundle = bundle_classic_script(
        "src/sandbox/sandbox-worker.ts", {"LOCK_FILE": runtime_files["lock"]}
    )
    worker_script = remove_unused_bindings(convert_pyodide_script() + worker_bundle)
    packs = runtime_files["packs"]
    tables = [file for name, file in packs.items() if name.startswith("table-")]
    files = {
        "worker": write_asset(assets, "sandbox-worker.js", worker_script.encode()),
        "pyodide": runtime_files["pyodide"],
        "wheel": runtime_files["wheel"],
        "archives": [
            *(runtime_files["stdlib"], runtime_files["numpy"], library_pack),
            *(packs["features"], *tables),
        ],
    }
    # Strings, because esbuild inlines them where they are used, which is in a lazily loaded chunk.
    constants = {
        "SANDBOX_FILES": json.dumps(files),
        "SANDBOX_DOCUMENT": build_sandbox_document(frame_script),
    }
    return Sandbox(frame_script, constants)


def bundle_classic_script(entry: str, constants: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as directory:
        bundle = bundle_entry_point(entry, Path(directory), constants, module=False)
        return (Path(directory) / bundle.script).read_text(encoding="utf-8").strip()


def convert_pyodide_script() -> str:
    """Pyodide's module as a classic script, so that the worker needs to import nothing."""
    module = (PYODIDE / "pyodide.asm.mjs").read_text(encoding="utf-8")
    function, export, _ = module.rpartition("export default")
    if not export:
        raise BuildError("Expected pyodide.asm.mjs to end with its default export.")
    function = function.replace("import.meta.url", '"file:///"')
    # In parentheses, the function is parsed once, and not again when it is called.
    return f'"use strict";const createPyodideModule=({function});\n'


def remove_unused_bindings(script: str) -> str:
    """Pyodide gives each of about 7,000 C functions a JavaScript variable, and calls few of them.

    Every worker would parse and run those bindings. frame.ts drops the same functions' exports.
    """
    counts = Counter(re.findall(r"\w+", EXPORT_BINDING.sub("", script)))
    bindings = EXPORT_BINDING.findall(script)
    # The one remaining mention of an unused variable is its declaration.
    unused = {variable for variable, name in bindings if counts[variable] == 1 and not counts[name]}
    script = EXPORT_BINDING.sub(lambda match: "" if match[1] in unused else match[0], script)
    return re.sub(r",(\w+)(?=,)", lambda match: "" if match[1] in unused else match[0], script)
