"""The arithmetic behind one round, one node and one point, read from a fitted run."""
