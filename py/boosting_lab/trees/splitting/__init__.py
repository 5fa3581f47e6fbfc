"""The search for each node's split. `reference.py` is the whole algorithm, in one file."""
