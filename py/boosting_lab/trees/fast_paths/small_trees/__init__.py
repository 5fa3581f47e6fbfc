"""One shallow tree on a few rows, which is most of what the lab's boosting grows.

At this size the time is numpy's call overhead, not arithmetic. This path therefore replaces the
grower's whole loop over levels, and is not a `SplitFinder`.
"""
