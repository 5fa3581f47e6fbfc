"""A whole tree as arrays, for the page's tree diagram."""

from boosting_lab.rendering.tree_diagram.payload import TreeDiagramData, build_tree_diagram

__all__ = ["TreeDiagramData", "build_tree_diagram"]
