"""Incremental fits of the page's settings, and their caches."""
