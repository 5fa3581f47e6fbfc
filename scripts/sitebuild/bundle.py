"""Bundling the page's TypeScript and CSS with esbuild."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .tools import WEB, compute_digest, run_command


@dataclass
class Bundle:
    """The names of the files that esbuild wrote for one entry point."""

    script: str
    stylesheet: str | None
    eager_chunks: list[str]


def bundle_entry_point(
    entry: str, directory: Path, constants: Mapping[str, object], *, module: bool = True
) -> Bundle:
    """Bundle web/ENTRY into `directory`, substituting the values of `constants`."""
    job = {"entry": entry, "directory": str(directory), "constants": constants, "module": module}
    metafile = json.loads(run_command(["node", "tools/bundle.js", json.dumps(job)], cwd=WEB))
    outputs: dict[str, Any] = metafile["outputs"]
    script = next(path for path, output in outputs.items() if output.get("entryPoint") == entry)
    stylesheet = outputs[script].get("cssBundle")
    for path in outputs:
        # Each lazily loaded chunk imports the entry, and so gets a copy of its stylesheet.
        if path.endswith(".css") and path != stylesheet:
            (directory / Path(path).name).unlink()
    imports = outputs[script]["imports"]
    return Bundle(
        script=Path(script).name,
        stylesheet=stylesheet and Path(stylesheet).name,
        eager_chunks=[Path(i["path"]).name for i in imports if i["kind"] == "import-statement"],
    )


def write_asset(assets: Path, name: str, content: bytes) -> str:
    """Name a file after its content, so that no cache can serve a stale one."""
    hashed = Path(name).with_stem(f"{Path(name).stem}-{compute_digest(content)}").name
    (assets / hashed).write_bytes(content)
    return hashed
