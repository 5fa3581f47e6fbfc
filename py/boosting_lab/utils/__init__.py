"""Array, formatting and scheduling helpers."""
