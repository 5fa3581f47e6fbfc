"""The engine's own source, and programs that reproduce a run outside the lab."""
