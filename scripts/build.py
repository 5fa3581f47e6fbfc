"""Build the static site. See --help."""

from sitebuild.commands.build import main

if __name__ == "__main__":
    main()
