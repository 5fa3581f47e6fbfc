"""Build the static site. Needs Python with pip, and Node."""

import argparse
from pathlib import Path

from sitebuild.site import build_site
from sitebuild.tools import SITE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=SITE, metavar="DIR", help="default: dist/site")
    output_directory = parser.parse_args().out
    build_site(output_directory)
    print(f"Built {output_directory}")
