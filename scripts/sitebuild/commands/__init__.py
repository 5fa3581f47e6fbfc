"""The bodies of build.py, check.py and serve.py, which stay parsable by any version of Python."""
