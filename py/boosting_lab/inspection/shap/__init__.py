"""Exact, path-dependent SHAP values (Lundberg et al., 2020).

A coalition is a set of known features. A tree's expected output for a coalition follows the row at
splits on known features, and averages both children by training weight at the other splits.
"""
