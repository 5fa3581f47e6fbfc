"""Repeated fits of a configuration, each on a new sample, summarised for drawing."""
