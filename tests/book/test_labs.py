"""The labs, run as a student would leave them: unsolved, half solved, wrong and solved."""

import re
from functools import cache

import nbformat
import numpy as np
import pytest
from saved_labs import saved

from ensemble_lib import display
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.figures.own_model import boundary_figure

LABS = {
    "adaboost": ("MyAdaBoost", "AdaBoostClassifier"),
    "bagging": ("MyBagging", "BaggingClassifier"),
    "stacking": ("MyStack", "LibraryStack"),
    "newton": ("MyBooster", "NewtonBoostingClassifier"),
}
STUB = "raise NotImplementedError"
every_lab = pytest.mark.parametrize("lab", LABS)


@cache
def cells_of(lab):
    """The lab's code cells, each with the code of the solution that follows it, if one does."""
    cells = nbformat.read(shipped_root() / "chapters" / f"lab-{lab}.ipynb", 4).cells
    solutions = [re.search(r"```python\n(.*?)```", cell.source, re.DOTALL) for cell in cells[1:]]
    pairs = zip(cells, [*solutions, None], strict=True)
    return [(cell.source, found and found[1]) for cell, found in pairs if cell.cell_type == "code"]


@pytest.fixture
def run(monkeypatch):
    """Runs a lab with `attempt(step, stub, solution)` as each step's cell; returns its names."""

    def run_all(lab, attempt, last_step=None):
        names, step = {}, 0
        monkeypatch.setattr(  # keeps the first figure, which is of the student's model
            display, "boundary", lambda *given: names.setdefault("figure", boundary_figure(*given))
        )
        for source, solution in cells_of(lab):
            if STUB in source:
                step += 1
                source = attempt(step, source, solution)
            exec(source, names)
            if step == last_step:
                return names | {"verdict": eval(source.strip().splitlines()[-1], names)}
        return names

    return run_all


def solved(step, stub, solution):
    return solution


def unsolved(step, stub, solution):
    return stub


def drawn(names):
    return names["figure"].draw().panels[0].title


def wrong_counts(names):
    [slider] = names["figure"].controls
    readouts = [names["figure"].draw(size=size).readout["Wrong"] for size in slider.values]
    return [int(text.split()[0]) for text in readouts]


def assert_what_the_page_says(lab, names):
    model, counts = names["model"], wrong_counts(names)
    if lab == "adaboost":
        assert counts[:8] == [3, 3, 1, 1, 1, 1, 0, 0]
    elif lab == "newton":
        assert counts == [3, *[1] * 7, 0, 0, 1, *[0] * 9]
    elif lab == "bagging":
        truth = np.mean(model.predict(names["fresh"].X) != names["fresh"].y)
        assert counts[-1] <= 2
        assert abs(1 - model.oob_score_ - truth) < abs(counts[-1] / 100 - truth) / 2
    else:
        assert len(counts) == 4 and 0 < counts[3] < counts[1]
        assert model.weights_.argmax() == 3 and model.weights_[1] < 0 < model.weights_[4] < 0.15


@every_lab
def test_unsolved_it_draws_the_librarys_model_and_says_so(lab, run, capsys):
    names = run(lab, unsolved)
    assert [step.outcome for step in names["steps"]] == ["not attempted"] * 5
    assert drawn(names) == LABS[lab][1]
    assert "the library's model, in the place of yours" in capsys.readouterr().out
    assert_what_the_page_says(lab, names)


@every_lab
def test_solved_it_draws_the_students_own_model(lab, run, capsys):
    names = run(lab, solved)
    assert drawn(names) == LABS[lab][0]
    assert "your own model" in capsys.readouterr().out
    assert_what_the_page_says(lab, names)


@every_lab
@pytest.mark.parametrize("body", [STUB, "pass", "return 1"])
def test_bad_steps_among_good_ones_are_named_and_crash_nothing(lab, body, run, capsys):
    names = run(lab, lambda n, stub, solution: stub.replace(STUB, body) if n % 3 == 1 else solution)
    said, outcome = capsys.readouterr().out, "not attempted" if body == STUB else "fails"
    assert f"Step 1: {outcome}" in said and f"Step 4: {outcome}" in said and "Step 3" not in said
    assert drawn(names) == LABS[lab][1]


@pytest.mark.parametrize("call", ["()", "(check_weighted_error.formula)", "(borrowed)"])
def test_the_librarys_formula_is_not_the_students_step(call, run, capsys):
    names = run("adaboost", solved)
    exec("formula = check_weighted_error.formula\nborrowed = lambda *a: formula(*a)", names)
    verdict = eval(f"check_weighted_error{call}", names)
    assert verdict and not verdict.calls
    assert names["yours_or_library"]("yours", "ours", [verdict]) == "ours"
    assert "Step 1: the function is the library's" in capsys.readouterr().out


def solved_with(old, new):
    return lambda step, stub, solution: solution.replace(old, new)


def test_one_attribute_at_each_node_makes_the_students_bagging_a_forest(run):
    bag = run("bagging", solved)["model"]
    names = run("bagging", solved_with("Classifier()", "Classifier(max_features=1)"))
    assert drawn(names) == "MyBagging"
    leaves = [sum(tree.get_n_leaves() for tree in one.trees_) for one in (bag, names["model"])]
    assert leaves[0] < leaves[1]


def test_a_loop_that_stops_at_a_perfect_stump_still_holds(run):
    line = "        alpha = my_learner_weight("
    stop = "        if (h == y).all():\n"
    stop += "            return [*stumps, stump], [*alphas, 1 + sum(alphas)]\n"
    names = run("adaboost", solved_with(line, stop + line))
    assert drawn(names) == "MyAdaBoost"
    labels = np.where(names["X"][:, 0] > 0.5, 1, -1)
    assert (names["MyAdaBoost"](5).fit(names["X"], labels).predict(names["X"]) == labels).all()


def test_a_learner_may_be_added_to_the_four_where_they_are_listed(run):
    names = run(
        "stacking", solved_with("def my_outputs", "learners += learners[:1]\ndef my_outputs")
    )
    assert drawn(names) == "MyStack" and len(names["model"].weights_) == 6


def test_the_squared_error_changes_step_1_alone(run):
    names = run("newton", solved)
    names["my_derivatives"] = lambda y, F: (F - y, np.ones(len(y)))
    X, target = names["X"], names["X"][:, 1]
    [(column, at, low, high)] = names["my_boost"](X, target, 1, 1, 0)
    left = X[:, column] <= at
    assert (low, high) == pytest.approx((target[left].mean(), target[~left].mean()))


def changed_as_its_comment_says(lab, start):
    """The "Going further" cell that has this text, with the change that it suggests."""
    [source] = [source for source, _ in cells_of(lab) if start in source]
    changed, count = re.subn(r"= .*  # change this to (.*)", r"= \1", source)
    assert count == 1
    return changed


def test_half_steps_reach_no_error_in_round_15_and_keep_it_from_17(run):
    names = run("adaboost", solved)
    [solution] = [solution for source, solution in cells_of("adaboost") if "slow_boost" in source]
    full = names["wrong_by_round"](names["slow_boost"]).tolist()
    exec(solution, names)
    half = names["wrong_by_round"](names["slow_boost"]).tolist()
    assert full.index(0) + 1 == 7 and not any(full[6:])
    assert half.index(0) + 1 == 15 and half[15] and not any(half[16:])


def test_a_perfect_stump_gets_an_infinite_weight_and_stops_the_library(run, capsys):
    names = run("adaboost", solved)
    with pytest.warns(RuntimeWarning):
        exec(changed_as_its_comment_says("adaboost", "labels = "), names)
    assert "your first α: [inf]" in capsys.readouterr().out
    assert len(names["library"].estimators_) == 1


def test_the_penalty_delays_the_first_round_with_no_error(run):
    names = run("newton", solved)
    X, y = names["X"], names["melons"].y
    for lam, first in [(0, 4), (5, 35)]:
        stages = names["MyBooster"](40, 1, lam).fit(X, y).staged_predict(X)
        assert (stages == y).all(axis=1).argmax() + 1 == first


def test_without_folds_the_nearest_neighbour_takes_all_of_the_weight(run):
    names = run("stacking", solved)
    exec(changed_as_its_comment_says("stacking", "Z = my_out_of_fold"), names)
    assert names["my_weights"](names["Z"], names["y"]) == pytest.approx([0, 0, 0, 0, 1], abs=1e-9)


@pytest.mark.parametrize(
    ("lab", "step", "needed"), [("adaboost", 4, "my_error"), ("stacking", 5, "my_outputs")]
)
def test_a_written_step_names_the_unwritten_one_that_it_needs(lab, step, needed, run):
    names = run(lab, lambda n, stub, solution: stub if n == 1 else solution, step)
    assert not names["verdict"] and f"needs {needed}, which has no body" in repr(names["verdict"])


def run_old_notebook(work, monkeypatch):
    monkeypatch.setattr(display, "boundary", boundary_figure)
    names = {}
    for cell in nbformat.reads(work["download"], 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    return names


@every_lab
@pytest.mark.parametrize("release", ["f3d0dd3", "4396f1b"])
def test_a_notebook_that_was_solved_in_an_earlier_release_still_holds(lab, release, monkeypatch):
    names = run_old_notebook(saved(release, "solved", lab), monkeypatch)
    assert type(names["model"]).__name__ == LABS[lab][0]


def test_in_an_earlier_notebook_a_fault_is_still_traced_to_its_old_name(monkeypatch):
    names = run_old_notebook(saved("f3d0dd3", "spoilt after it held"), monkeypatch)
    assert "uses my_say, which fails" in names["steps"][3].hint
