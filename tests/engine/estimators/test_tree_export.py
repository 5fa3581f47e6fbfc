from xml.etree import ElementTree

import numpy as np
import pytest

import boosting_lab as lab
from boosting_lab.errors import InputError
from tests.engine.trees.samples import make_smooth_data

NAMESPACE = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(
    ("values", "left", "right"),
    [
        (["a", "c", "b", None], "in {a, c}", "in {b} or missing"),
        ([1, 2, 3, np.nan], "<= 2.50", ">  2.50 or missing"),
        ([1, 2, np.nan, np.nan], "is not missing", "is missing"),
    ],
)
def test_text_names_categories_and_missing_values(values, left, right):
    model = lab.DecisionTreeRegressor().fit([[value] for value in values], [0, 0, 1, 1])
    assert lab.export_text(model, ["x"]) == (
        f"|--- x {left}\n|   |--- value: [0.00]\n|--- x {right}\n|   |--- value: [1.00]\n"
    )


def test_svg_keeps_markup_as_text():
    model = lab.DecisionTreeClassifier().fit([["<b>"], ["]]>&"]], ["<script>", "a\x00b"])
    root = ElementTree.fromstring(lab.export_svg(model, ['"><img/>']))
    texts = {element.text for element in root.iter(NAMESPACE + "text")}
    assert {'"><img/>', "in {<b>}", "<script>", "a b"} <= texts
    tags = {element.tag.removeprefix(NAMESPACE) for element in root.iter()}
    assert tags == {"svg", "title", "rect", "path", "g", "text"}


def test_svg_has_every_node_and_the_notebook_view_has_five_levels():
    model = lab.DecisionTreeRegressor()
    assert model._repr_svg_() is None
    model.fit(*make_smooth_data(0))
    documents = lab.export_svg(model), model._repr_svg_()
    counts = [len(ElementTree.fromstring(text).findall(NAMESPACE + "g")) for text in documents]
    assert counts == [model.tree_.node_count, np.count_nonzero(model.tree_.depth <= 4)]


def test_export_rejects_an_ensemble_and_a_wrong_number_of_names():
    forest = lab.RandomForestRegressor(1).fit(*make_smooth_data(0))
    with pytest.raises(InputError, match="estimators_"):
        lab.export_text(forest)
    with pytest.raises(InputError, match="feature_names must hold 3 names; got 1"):
        lab.export_svg(forest.estimators_[0], ["x"])
