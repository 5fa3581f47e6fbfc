"""The head of index.html: its security policy, and what it fetches first."""

import base64
import hashlib
from pathlib import Path

from .bundle import Bundle
from .tools import WEB, BuildError

PLACEHOLDER = "<!-- build:head -->"


def write_page(site: Path, main: Bundle, worker: Bundle, opening: str, sandbox_script: str) -> None:
    page = (WEB / "index.html").read_text(encoding="utf-8")
    if PLACEHOLDER not in page:
        raise BuildError(f"web/index.html has no {PLACEHOLDER} comment.")
    # Inline, so that it can show an error even when no other file of the site can be fetched.
    launcher = (WEB / "shell" / "launch.js").read_text(encoding="utf-8")
    fonts = [font.name for font in site.glob("assets/inter-latin-wght-normal-*.woff2")]
    policy = build_security_policy(launcher, sandbox_script)
    head = [
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<link rel="manifest" href="manifest.webmanifest">',
        '<link rel="icon" href="icon.svg" type="image/svg+xml">',
        '<link rel="apple-touch-icon" href="icon-192.png">',
        *(
            f'<link rel="modulepreload" href="assets/{name}">'
            for name in [main.script, *main.eager_chunks]
        ),
        f'<link rel="preload" href="assets/{opening}" as="fetch" crossorigin>',
        *(f'<link rel="preload" href="assets/{font}" as="font" crossorigin>' for font in fonts),
        f'<script data-main="assets/{main.script}" data-worker="assets/{worker.script}">'
        f"{launcher}</script>",
        f'<link rel="stylesheet" href="assets/{main.stylesheet}">',
    ]
    (site / "index.html").write_bytes(page.replace(PLACEHOLDER, "\n    ".join(head)).encode())


def build_security_policy(*inline_scripts: str) -> str:
    """The sandbox's frame inherits this policy, so it allows that frame's script and workers."""
    hashes = " ".join(map(format_script_hash, inline_scripts))
    directives = {
        "default-src": "'none'",
        "script-src": f"'self' {hashes} 'wasm-unsafe-eval'",
        "img-src": "'self' data: blob:",
        **dict.fromkeys(("style-src", "font-src", "connect-src"), "'self'"),
        **dict.fromkeys(("frame-src", "manifest-src"), "'self'"),
        "worker-src": "'self' blob:",
        "base-uri": "'none'",
        "form-action": "'none'",
    }
    return "; ".join(f"{directive} {sources}" for directive, sources in directives.items())


def build_sandbox_document(script: str) -> str:
    """The sandbox's frame. Its workers inherit its policy, which allows no URL on any network."""
    script_sources = f"{format_script_hash(script)} 'wasm-unsafe-eval'"
    policy = f"default-src 'none'; script-src {script_sources}; worker-src blob:"
    return (
        f'<!doctype html><meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"<script>{script}</script>"
    )


def format_script_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
