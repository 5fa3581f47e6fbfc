"""The scikit-learn API of the ensembles."""

from boosting_lab.estimators.public import *  # noqa: F403
