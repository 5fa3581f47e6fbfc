"""Write the modules loaded at start-up. Static analysis misses imports made from C."""

import sys

__import__("numpy.random")
with open("/work/start.txt", "w") as file:  # noqa: PTH123, since pathlib must not be imported
    file.write("\n".join(sorted(sys.modules)))
