"""What a Python file imports. The build uses this in CPython too."""

import ast
from collections.abc import Iterator
from pathlib import PurePosixPath


def get_module_name(path: str) -> str:
    """`json/__init__.py` is `json`, and `json/decoder.py` is `json.decoder`."""
    file = PurePosixPath(path)
    return ".".join([*file.parent.parts, file.name.split(".")[0]]).removesuffix(".__init__")


def find_imported_modules(source: bytes, path: str) -> dict[str, bool]:
    """Every module that the file may import, and whether it does so only inside functions.

    `from a import b` gives both `a` and `a.b`, since `b` may be a submodule.
    """
    package = PurePosixPath(path).parent.parts
    imports: dict[str, bool] = {}
    for node, in_function in walk_statements(ast.parse(source, path)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = ".".join([*base, *filter(None, [node.module])])
            names = [module, *(f"{module}.{alias.name}" for alias in node.names)]
        imports |= {name: in_function and imports.get(name, True) for name in names}
    return imports


def walk_statements(node: ast.AST, in_function: bool = False) -> Iterator[tuple[ast.AST, bool]]:
    """The statements under a node, except those that an imported module never runs."""
    in_function = in_function or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    for field in ("body", "orelse", "handlers", "finalbody", "cases"):
        for child in getattr(node, field, ()):
            if field != "body" or not is_skipped_on_import(node):
                yield child, in_function
                yield from walk_statements(child, in_function)


def is_skipped_on_import(node: ast.AST) -> bool:
    tests = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")
    return isinstance(node, ast.If) and ast.unparse(node.test) in tests
