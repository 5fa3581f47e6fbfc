"""The code that cuts a fitted tree: by hand, or at the depth that playback shows."""

from boosting_lab.export.program import CodeCell
from boosting_lab.export.spec import ProgramSpec

LAB_IMPORTS = """\
from boosting_lab.ensembles import Member
from boosting_lab.trees.pruning import prune_by_paths
"""
LAB_CODE = """\
tree = {expression}
model.model_.members[0] = Member((tree,), vote=1.0)"""

SKLEARN_CODE = """\
def prune(tree, node=0, path=""):
    if {condition}:
        tree.children_left[node] = tree.children_right[node] = -1
    elif tree.children_left[node] >= 0:
        prune(tree, tree.children_left[node], path + "L")
        prune(tree, tree.children_right[node], path + "R")

prune(model.tree_)"""


def build_lab_pruning_cells(spec: ProgramSpec) -> list[CodeCell]:
    expression = "model.tree_"
    if paths := list(spec.recipe.pruned_paths):
        expression = f"prune_by_paths({expression}, {paths})"
    if spec.cut_depth:
        expression += f".prune_to_depth({spec.cut_depth})"
    imports = LAB_IMPORTS if paths else LAB_IMPORTS.splitlines(keepends=True)[0]
    return _build_cells(spec, f"{imports}\n{LAB_CODE.format(expression=expression)}")


def build_sklearn_pruning_cells(spec: ProgramSpec) -> list[CodeCell]:
    conditions = [f"path in {paths}"] if (paths := list(spec.recipe.pruned_paths)) else []
    if spec.cut_depth:
        conditions.append(f"len(path) == {spec.cut_depth}")
    return _build_cells(spec, SKLEARN_CODE.format(condition=" or ".join(conditions)))


def _build_cells(spec: ProgramSpec, code: str) -> list[CodeCell]:
    sentences = []
    if spec.recipe.pruned_paths:
        sentences.append(
            "Make leaves of the nodes that were pruned by hand. A path goes from the root, with L "
            "for the left child and R for the right."
        )
    if spec.cut_depth:
        sentences.append(
            f"Cut the finished tree at depth {spec.cut_depth}, as on screen. A lower max_depth "
            "would keep other splits."
        )
    return [CodeCell(" ".join(sentences), code)] if sentences else []
