"""`python -m boosting_lab.cli` is the `boosting-lab` command."""

from boosting_lab.cli import main

raise SystemExit(main())
