"""Build the lab and open it. See --help."""

from sitebuild.commands.serve import main

if __name__ == "__main__":
    main()
