"""The `boosting-lab` command. A subcommand is a module with `add_arguments` and `run_command`."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from boosting_lab.cli import export, fit, predict, serve
from boosting_lab.errors import InputError

COMMANDS = {
    "serve": (serve, "open the lab in your browser (the default)"),
    "export": (export, "write the static site to a directory"),
    "fit": (fit, "fit a model to a table, and report on it"),
    "predict": (predict, "write a table with a saved model's predictions, as CSV"),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _get_version() -> str:
    from importlib import metadata  # imported late: it is slow, and only --version needs it

    try:
        return metadata.version("boosting-lab")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. An InputError prints one line on standard error and returns status 2."""
    argv = list(sys.argv[1:] if arguments is None else arguments)
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv.insert(0, "serve")
    parser = Parser(prog="boosting-lab", description="Watch tree ensembles being built.")
    version = _get_version() if argv[0] == "--version" else ""
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (module, summary) in COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary, description=summary))
    try:
        args = parser.parse_args(argv)
        COMMANDS[args.command][0].run_command(args)
        sys.stdout.flush()
    except InputError as error:
        print(f"boosting-lab: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as under `| head`. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return 0
