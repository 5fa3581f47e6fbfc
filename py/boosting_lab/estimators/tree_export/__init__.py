"""A fitted tree as text rules and as an SVG diagram."""
