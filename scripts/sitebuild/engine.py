"""The engine's wheel, and what the page needs from the engine before Python starts."""

import base64
import hashlib
import re
import tomllib
import zipfile
from pathlib import Path

from .cache import get_or_build
from .library import build_tar_gz
from .pyodide import BYTECODE_SETTINGS, SITE_PACKAGES, WASM_SCRIPTS, build_pyodide_command
from .runtime import Runtime
from .tools import ROOT, run_command

# Code that a fit on generated data never imports. It ships in the "features" pack, which
# `ensure_module_installed` requests, and not in the start-up wheel.
FEATURE_PATHS = re.compile(
    r"boosting_lab/(data/tables|estimators|exercises|export|inspection|lessons|model_selection"
    r"|rendering/(repeated_runs|tree_diagram|leaf_map|linear_map|grid_scorer|model_frames)"
    r"|rendering/exercise_runs|utils/tasks"
    r"|runs/(tables|forest_tasks|manual_\w+|pruning|tuning\w*)|rpc/throttling|\w+/parallel"
    r"|rpc/handlers(?!/(__init__|run|settings)\.pyc))[/.]"
)


def build_engine(runtime: Runtime) -> Path:
    """A directory with engine.whl, features.pack, schema.ts, opening.bin and credits.json.

    The last three are computed by the engine in the runtime that ships, so the opening run is the
    one that the browser would compute, and a module that was trimmed away fails the build.
    """
    archives = list(runtime.build_startup_archives().values())

    def build(directory: Path) -> None:
        source = directory / "source"
        for path, content in runtime.engine_files.items():
            (source / path).parent.mkdir(parents=True, exist_ok=True)
            (source / path).write_bytes(content)
        command = build_pyodide_command(
            "scripts/wasm/prepare_engine.py",
            mounts={"/work": directory},
            stdlib=runtime.library.empty_stdlib,
            archives=archives,
            env=BYTECODE_SETTINGS,
        )
        run_command(command)
        extract_features_pack(source, directory / "features.pack")
        write_wheel(source, directory / "engine.whl")

    build_inputs = [Path(__file__), WASM_SCRIPTS / "prepare_engine.py", ROOT / "pyproject.toml"]
    names = repr([list(runtime.engine_files), [pack.parent.name for pack in archives]]).encode()
    return get_or_build("engine", [*build_inputs, names, *runtime.engine_files.values()], build)


def extract_features_pack(source: Path, pack: Path) -> None:
    """Move the files that match FEATURE_PATHS from `source` into the archive `pack`."""
    files = {}
    for file in sorted(source.rglob("*")):
        path = file.relative_to(source).as_posix()
        if file.is_file() and FEATURE_PATHS.match(path):
            files[SITE_PACKAGES + path] = file.read_bytes()
            file.unlink()
    pack.write_bytes(build_tar_gz(files))


def write_wheel(source: Path, wheel: Path) -> None:
    """Written here rather than by a build back end, which would want source and drop bytecode.

    Its files are not compressed. The site gzips it whole, which browsers decompress far faster.
    """
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    info = f"boosting_lab-{version}.dist-info"
    paths = sorted(file for file in source.rglob("*") if file.is_file())
    files = {file.relative_to(source).as_posix(): file.read_bytes() for file in paths}
    metadata = f"Metadata-Version: 2.1\nName: boosting-lab\nVersion: {version}\n"
    files[f"{info}/METADATA"] = metadata.encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: cp314-none-any\n"
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    record = [
        f"{path},sha256={compute_record_hash(data)},{len(data)}\n" for path, data in files.items()
    ]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content)


def compute_record_hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
