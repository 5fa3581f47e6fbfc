"""Scripts that the build runs inside Pyodide, because they need its version of Python."""
