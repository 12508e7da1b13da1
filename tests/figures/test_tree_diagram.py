"""The diagram of a fitted tree."""

import numpy as np
import pytest

from ensemble_lib import DecisionStump, DecisionTreeClassifier, DecisionTreeRegressor
from ensemble_lib.base.errors import InputError
from ensemble_lib.display import show
from ensemble_lib.figures.kit import MELONS, Line, Text
from ensemble_lib.figures.tree_diagram import MOST_ENDS, Diagram, tree_diagram

MELON_TREE = Diagram(DecisionTreeClassifier().fit(MELONS.X, MELONS.y), ["d", "s"], ["no", "yes"])


def boxes(panel):
    return {(m.x, m.y): m.text for m in panel.marks if isinstance(m, Text) and m.box}


def test_a_stump_has_its_question_above_its_two_leaves():
    stump = DecisionStump().fit([1, 2, 3, 4, 5], list("aabab"), [1, 1, 3, 1, 1])
    [panel] = tree_diagram(stump, ["x"]).draw().panels
    assert boxes(panel) == {(0.5, 0): "x\n≤ 2.5?", (0, 1): "a\n2/2", (1, 1): "b\n4/5"}


def test_nodes_hold_still_as_the_tree_grows():
    places = [set(boxes(MELON_TREE.panel("", depth))) for depth in range(5)]
    assert [len(one) for one in places] == [1, 3, 5, 7, 9]
    assert all(one <= places[-1] for one in places)


def test_the_lit_way_runs_unbroken_from_the_root_to_the_leaf():
    [leaf] = MELON_TREE.tree.apply(MELONS.X[[6]])
    panel = MELON_TREE.panel("", lit=leaf)
    way = sorted((m for m in panel.marks if isinstance(m, Line) and m.label), key=lambda m: m.y)
    starts, ends = ([(m.x[i], m.y[i]) for m in way] for i in (0, -1))
    assert starts[0][1] == 0 and starts[1:] == ends[:-1] and boxes(panel)[ends[-1]] == "yes\n1/1"


@pytest.mark.parametrize("seed", range(5))
def test_a_large_tree_is_cut_short_and_no_boxes_crowd(seed):
    rng = np.random.default_rng(seed)
    tree = DecisionTreeClassifier().fit(rng.random((200, 2)), rng.integers(2, size=200))
    drawn = boxes(tree_diagram(tree, ["a", "b"]).draw().panels[0])
    assert "and\nso on" in drawn.values() and len(drawn) == 2 * MOST_ENDS - 1
    for level in {y for _, y in drawn}:
        assert np.all(np.diff(sorted(x for x, y in drawn if y == level)) >= 1)


def test_a_tree_of_one_leaf_can_be_shown():
    figure = show(tree_diagram(DecisionTreeClassifier().fit([1, 1], ["a", "b"]), ["x"]))
    assert figure.readout == {"Depth": "0", "Leaves": "1"}
    assert "image/png" in figure._repr_mimebundle_()[0]


def test_what_cannot_be_drawn_is_refused():
    for model in (DecisionTreeClassifier(), DecisionTreeRegressor().fit([1, 2], [1, 2])):
        with pytest.raises(InputError, match="fitted DecisionTreeClassifier"):
            tree_diagram(model, ["x"])
    with pytest.raises(InputError, match="2 columns"):
        tree_diagram(MELON_TREE.tree, ["x"])
