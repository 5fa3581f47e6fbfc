"""The calls that the page makes to the engine."""
