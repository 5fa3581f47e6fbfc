"""notices.html: the credit and licence of everything that the site serves."""

import json
from collections.abc import Iterable, Iterator
from email.parser import BytesHeaderParser
from html import escape
from pathlib import Path

from .pyodide import PYODIDE
from .tools import ROOT, WEB, BuildError

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'">
<title>Notices · Boosting Lab</title>
<link rel="icon" href="icon.svg" type="image/svg+xml">
<link rel="stylesheet" href="notices.css">
<main>
<p><a href="./">Back to the lab</a></p>
<h1>Notices</h1>
<p>Boosting Lab runs wholly in your browser. It sets no cookies and sends your data nowhere.
It is built on the data and software below.</p>
{sections}
</main>
</html>
"""
PYODIDE_NOTICE = """<p>Pyodide {version} is under the
<a href="https://www.mozilla.org/MPL/2.0/">Mozilla Public License 2.0</a>; here is
<a href="https://github.com/pyodide/pyodide/tree/{version}">its source</a>. It contains CPython,
<a href="https://github.com/hoodmane/hiwire">hiwire</a>, SQLite (which is in the public domain) and
the libraries below.
The Python files of Pyodide, CPython and the packages below are served byte-compiled, without their
docstrings or the modules that the lab does not use. A few of them are changed so as to start
sooner. The changes are <code>scripts/wasm/library_patches.py</code> in Boosting Lab's source, and
are under the licence of the file that they change.</p>"""
# What Pyodide's files contain, by the name of its licence text in web/licences.
RUNTIME_COMPONENTS = {
    "pyodide": "Pyodide (MPL-2.0)",
    "python": "CPython (PSF-2.0)",
    "python-incorporated": "Mersenne Twister, SipHash, dtoa and other code in CPython",
    "emscripten": "Emscripten (MIT or NCSA)",
    "musl": "musl (MIT)",
    "llvm": "LLVM's libc++ and compiler-rt (Apache-2.0 with LLVM exception)",
    "bzip2": "bzip2",
    "expat": "expat (MIT)",
    "hacl": "HACL* (MIT)",
    "libffi": "libffi (MIT)",
    "liblzma": "liblzma (0BSD)",
    "mimalloc": "mimalloc (MIT)",
    "mpdecimal": "mpdecimal (BSD-2-Clause)",
    "zlib": "zlib (Zlib)",
    "zstd": "zstd (BSD-3-Clause)",
    "mini-lz4": "MiniLZ4 (MIT)",
    "error-stack-parser": "error-stack-parser and stackframe (MIT)",
}
LICENCES = WEB / "licences"


def write_notices(site: Path, wheels: Path, tables: list[dict[str, str]]) -> None:
    version = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    sections = [
        format_licence("Boosting Lab (MIT)", [ROOT / "LICENSE"]),
        "<h2>Data</h2>",
        *map(format_table_credit, tables),
        "<h2>Python in the browser</h2>",
        PYODIDE_NOTICE.format(version=version),
        *(
            format_licence(title, [LICENCES / f"{name}.txt"])
            for name, title in RUNTIME_COMPONENTS.items()
        ),
        *format_python_packages(wheels),
        "<h2>The page</h2>",
        *format_node_packages(),
    ]
    (site / "notices.html").write_bytes(PAGE.format(sections="\n".join(sections)).encode())


def format_table_credit(table: dict[str, str]) -> str:
    source = '<a href="{source}">Source</a>. ' if table["source"] else ""
    template = (
        "<p><b>{title}.</b> {credit} "
        + source
        + 'Licence: <a href="{licence_url}">{licence}</a>.</p>'
    )
    return template.format_map({key: escape(str(value)) for key, value in table.items()})


def format_python_packages(wheels: Path) -> Iterator[str]:
    for info in sorted(wheels.glob("*.dist-info")):
        metadata = BytesHeaderParser().parsebytes((info / "METADATA").read_bytes())
        files = [*info.glob("LICEN*"), *info.glob("licenses/**/*")]
        yield format_licence(f"{metadata['Name']} {metadata['Version']}", files)
        for sbom in sorted(info.glob("sboms/*.cyclonedx.json")):
            yield format_linked_libraries(metadata["Name"], sbom)


def format_linked_libraries(package: str, sbom: Path) -> str:
    """The libraries compiled into a wheel, from its CycloneDX software bill of materials."""
    entries = []
    for component in json.loads(sbom.read_bytes())["components"]:
        if component.get("scope") != "excluded":  # those are used only to build it
            licences = ", ".join(item["expression"] for item in component["licenses"])
            authors = component.get("author", "its contributors")
            entries.append(f"{component['name']} {component['version']} ({licences}): {authors}")
    apache_licence = (LICENCES / "apache-2.0.txt").read_text(encoding="utf-8")
    return format_details(f"Libraries in {package}", "\n".join([*entries, apache_licence]))


def format_node_packages() -> Iterator[str]:
    packages = json.loads((WEB / "package-lock.json").read_bytes())["packages"]
    for path, package in packages.items():
        name = path.rpartition("node_modules/")[2]
        if name and name != "pyodide" and not package.get("dev") and not name.startswith("@types"):
            title = f"{name} {package['version']} ({package['license']})"
            yield format_licence(title, (WEB / path).glob("[Ll][Ii][Cc][Ee][Nn]*"))


def format_licence(title: str, files: Iterable[Path]) -> str:
    found = sorted((file for file in files if file.is_file()), key=lambda f: (len(f.parts), f))
    if not found:
        raise BuildError(f"{title} has no licence file to put on the notices page.")
    text = "\n\n".join(file.read_text(encoding="utf-8") for file in found)
    return format_details(title, text)


def format_details(title: str, text: str) -> str:
    return f"<details><summary>{escape(title)}</summary><pre>{escape(text)}</pre></details>"
