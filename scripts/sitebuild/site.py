"""The whole build, in order."""

import gzip
import json
import shutil
import tempfile
from pathlib import Path

from .bundle import bundle_entry_point, write_asset
from .cache import evict_stale_entries
from .engine import build_engine
from .notices import write_notices
from .page import write_page
from .precache import write_service_worker
from .pyodide import PYODIDE
from .runtime import Runtime
from .sandbox import build_sandbox
from .tools import WEB, BuildError, compute_digest, install_node_packages

BUILD_MARKER = ".built"


def build_site(output_directory: Path) -> None:
    """Build the static site in `output_directory`, which must be new, empty or an earlier build."""
    output_directory = output_directory.resolve()
    if (
        output_directory.exists()
        and any(output_directory.iterdir())
        and not (output_directory / BUILD_MARKER).exists()
    ):
        raise BuildError(
            f"{output_directory} contains files that are not from a build. Change --out."
        )
    install_node_packages()
    runtime = Runtime()
    engine = build_engine(runtime)
    write_generated_source(engine)
    output_directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output_directory.parent) as temporary_directory:
        site = Path(temporary_directory) / "site"
        assemble_site(site, runtime, engine)
        if output_directory.exists():
            output_directory.rename(Path(temporary_directory) / "previous")
        site.rename(output_directory)
    evict_stale_entries()


def write_generated_source(engine: Path) -> None:
    target = WEB / "src" / "generated" / "schema.ts"
    target.parent.mkdir(exist_ok=True)
    # Not rewritten if unchanged, because a type check may be reading it.
    if not target.exists() or target.read_bytes() != (engine / "schema.ts").read_bytes():
        shutil.copyfile(engine / "schema.ts", target)


def assemble_site(site: Path, runtime: Runtime, engine: Path) -> None:
    assets = site / "assets"
    assets.mkdir(parents=True)
    files = write_python_assets(assets, runtime, engine)
    worker = bundle_entry_point("src/rpc/worker.ts", assets, {"RUNTIME_FILES": files})
    opening = write_asset(assets, "opening.bin", (engine / "opening.bin").read_bytes())
    library_pack = write_asset(assets, "sandbox.pack", runtime.build_sandbox_pack().read_bytes())
    sandbox = build_sandbox(assets, files, library_pack)
    constants = {"WORKER_FILE": worker.script, "OPENING_FILE": opening, **sandbox.constants}
    main = bundle_entry_point("src/main.tsx", assets, constants)
    write_page(site, main, worker, opening, sandbox.frame_script)
    write_notices(site, runtime.library.wheels, json.loads((engine / "credits.json").read_bytes()))

    for directory in (WEB / "shell", WEB / "public"):
        if directory.exists():
            shutil.copytree(directory, site, dirs_exist_ok=True, ignore=lambda *_: ["launch.js"])
    (site / "lessons.json").write_bytes(b"[]")
    (site / ".nojekyll").touch()  # or GitHub Pages would run the site through Jekyll
    (site / BUILD_MARKER).touch()
    write_service_worker(site)


def write_python_assets(assets: Path, runtime: Runtime, engine: Path) -> dict[str, object]:
    """Write what the worker fetches. The result is `RuntimeFiles` in web/src/rpc/runtime.ts."""
    pyodide = {
        # Browsers refuse a module of the wrong type, and many servers do not know .mjs.
        "pyodide.asm.js": (PYODIDE / "pyodide.asm.mjs").read_bytes(),
        "pyodide.asm.wasm": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "python_stdlib.zip": runtime.library.empty_stdlib.read_bytes(),
    }
    directory = f"pyodide-{compute_digest(*pyodide.values())}"
    (assets / directory).mkdir()
    for name, content in pyodide.items():
        (assets / directory / name).write_bytes(content)

    # Named .pack, not .gz, which some servers would decompress in transit.
    archives = {name: file.read_bytes() for name, file in runtime.build_startup_archives().items()}
    wheel = gzip.compress((engine / "engine.whl").read_bytes(), 6, mtime=0)
    packs = {**runtime.build_packs(), "features": (engine / "features.pack").read_bytes()}
    return {
        "pyodide": f"{directory}/",
        "lock": build_pyodide_lock(),
        **{name: write_asset(assets, f"{name}.pack", data) for name, data in archives.items()},
        "wheel": write_asset(assets, "boosting_lab.whl.pack", wheel),
        "bytes": sum(map(len, [pyodide["pyodide.asm.wasm"], *archives.values(), wheel])),
        "packs": {
            name: write_asset(assets, f"{name}.pack", content) for name, content in packs.items()
        },
    }


def build_pyodide_lock() -> str:
    """Pyodide's list of packages, emptied: it then has nothing to fetch from its CDN."""
    info = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"]
    return json.dumps({"info": info, "packages": {}})
