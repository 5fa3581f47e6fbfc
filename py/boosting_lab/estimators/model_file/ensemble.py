"""An `Ensemble`: its aggregation, and the learners of each member."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from boosting_lab.ensembles import (
    Ensemble,
    Learner,
    Logistic,
    Member,
    MethodSpec,
    SmallForest,
    list_trees,
)
from boosting_lab.ensembles.model import Aggregation
from boosting_lab.ensembles.weak_learners import FOREST_SIZE
from boosting_lab.estimators.inputs import Schema
from boosting_lab.estimators.model_file.archive import Buffers
from boosting_lab.estimators.model_file.fields import (
    NULL,
    JsonObject,
    encode_scalars,
    get_field,
    get_floats,
    get_list,
    require,
)
from boosting_lab.estimators.model_file.nodes import decode_trees, encode_trees
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Ints

LOGISTIC_FLOATS = ("category", "centre", "scale", "coefficients")


def encode_ensemble(model: Ensemble) -> tuple[JsonObject, Buffers]:
    first = model.members[0].learners[0] if model.members else None
    tree_fields, buffers = encode_trees([t for member in model.members for t in list_trees(member)])
    return {
        "aggregation": model.aggregation,
        "initial_score": encode_scalars(model.initial_score, "initial_score"),
        "log_link": bool(model.log_link),
        "decision_scale": float(model.decision_scale),
        "learner": {Logistic: "logistic", SmallForest: "forest"}.get(type(first), "tree"),
        "members": [_encode_member(member) for member in model.members],
        **tree_fields,
    }, buffers


def decode_ensemble(
    document: JsonObject, buffers: Buffers, spec: MethodSpec, schema: Schema, class_count: int
) -> Ensemble:
    """Invert `encode_ensemble`. `class_count` is 0 for regression."""
    model = _decode_aggregation(document, spec, class_count)
    learner = get_field(document, "learner", str)
    allowed = ["tree", *(["forest", *["logistic"] * bool(class_count)] * spec.reweights_rows)]
    require(learner in allowed, f"learner must be {' or '.join(allowed)}.")
    output_count = 1 if spec.fits_residuals else max(1, class_count)
    category_counts = [
        len(categories or ()) * is_categorical
        for categories, is_categorical in zip(
            schema.categories, schema.categorical_mask, strict=True
        )
    ]
    trees = decode_trees(document, buffers, output_count, category_counts)
    members = get_field(document, "members", list)
    require(spec.is_ensemble or len(members) == 1, "a single tree must have 1 member.")
    channel_count = len(model.initial_score) if spec.fits_residuals else 1
    tree_count = {"tree": channel_count, "forest": FOREST_SIZE, "logistic": 0}[learner]
    require(
        len(trees) == len(members) * tree_count,
        f"trees must have {len(members) * tree_count} items; got {len(trees)}.",
    )
    remaining: Iterator[Tree] = iter(trees)
    for member in members:
        member_trees = tuple(islice(remaining, tree_count))
        learners: tuple[Learner, ...] = member_trees
        if learner == "forest":
            learners = (SmallForest(member_trees),)
        elif learner == "logistic":
            logistic = get_field(member, "logistic", dict)
            learners = (_decode_logistic(logistic, len(category_counts), class_count),)
        model.members.append(_decode_member(member, learners, len(category_counts)))
    model.freeze_members()
    return model


def _decode_aggregation(document: JsonObject, spec: MethodSpec, class_count: int) -> Ensemble:
    aggregation: Aggregation = "sum" if spec.is_boosting else "mean"
    if spec.reweights_rows and not class_count:
        aggregation = "median"
    require(
        get_field(document, "aggregation", str) == aggregation,
        f"aggregation must be {aggregation} for this estimator.",
    )
    channel_count = 1 if aggregation == "sum" and class_count == 2 else max(1, class_count)
    model = Ensemble(
        class_count,
        aggregation,
        get_floats(document, "initial_score", channel_count),
        hard_votes=spec.reweights_rows and class_count > 0,
        log_link=get_field(document, "log_link", bool),
        decision_scale=get_field(document, "decision_scale", float),
    )
    require(np.isfinite(model.initial_score).all(), "initial_score must be finite.")
    require(0 < model.decision_scale < math.inf, "decision_scale must be positive and finite.")
    require(not (model.log_link and class_count), "log_link must be false for a classifier.")
    return model


def _encode_member(member: Member) -> JsonObject:
    result: JsonObject = {
        "vote": float(member.vote),
        "step_halved": bool(member.step_halved),
        "seed": None if member.seed is None else int(member.seed),
        "features": None if member.features is None else member.features.tolist(),
    }
    if isinstance(learner := member.learners[0], Logistic):
        result["logistic"] = {
            name: encode_scalars(getattr(learner, name).ravel(), name)
            for name in ("source", *LOGISTIC_FLOATS)
        }
    return result


def _decode_member(fields: Any, learners: tuple[Learner, ...], feature_count: int) -> Member:
    member = Member(
        learners,
        get_field(fields, "vote", float),
        get_field(fields, "step_halved", bool),
        get_field(fields, "seed", int, NULL),
    )
    require(math.isfinite(member.vote), "vote must be finite.")
    if get_field(fields, "features", list, NULL) is not None:
        member.features = _get_feature_indices(fields, "features", feature_count)
        used = {feature for tree in list_trees(member) for feature in tree.feature.tolist()}
        require(
            used <= {-1, *fields["features"]} and fields["features"] == sorted(fields["features"]),
            "a member's features must be sorted, and include those of its splits.",
        )
    return member


def _decode_logistic(fields: JsonObject, feature_count: int, class_count: int) -> Logistic:
    source = _get_feature_indices(fields, "source", feature_count)
    shape = len(source) + 1, class_count - 1
    category, centre, scale, coefficients = (
        get_floats(fields, name, math.prod(shape) if name == "coefficients" else len(source))
        for name in LOGISTIC_FLOATS
    )
    require(
        np.isfinite(centre).all() and np.isfinite(coefficients).all() and (scale > 0).all(),
        "a logistic learner must have a finite centre and coefficients, and a positive scale.",
    )
    return Logistic(source, category, centre, scale, coefficients.reshape(shape))


def _get_feature_indices(fields: JsonObject, name: str, feature_count: int) -> Ints:
    indices = get_list(fields, name, int)
    require(
        all(0 <= index < feature_count for index in indices),
        f"{name} must hold indices from 0 to {feature_count - 1}.",
    )
    return np.array(indices, dtype=np.intp)
