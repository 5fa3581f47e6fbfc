"""Features encoded as small integers, once for a whole ensemble."""
