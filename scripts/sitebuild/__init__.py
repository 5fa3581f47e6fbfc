"""The steps that turn the checkout into a static site. They use the standard library only."""

import sys

MIN_PYTHON_VERSION = (3, 11)

# Runs before any module that an older Python would fail to parse, so it avoids f-strings too.
if sys.version_info < MIN_PYTHON_VERSION:
    versions = MIN_PYTHON_VERSION + sys.version_info[:2]
    sys.exit("Boosting Lab needs Python {}.{} or later; this is {}.{}.".format(*versions))
