"""Run the linters, the type checkers and the tests. See --help."""

from sitebuild.commands.check import main

if __name__ == "__main__":
    main()
