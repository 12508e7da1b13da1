"""Honest inputs at the edges: each gets the right answer, or a sentence that says what to do."""

import numpy as np
import pytest

from ensemble_lib import (
    AdaBoostClassifier,
    BaggingClassifier,
    BaggingRegressor,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    LinearRegression,
    MLPClassifier,
    MLPRegressor,
    PrunedTreeClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import load_table, make_friedman, make_moons
from ensemble_lib.ensembles import rules
from ensemble_lib.ensembles.calibration import platt
from ensemble_lib.ensembles.out_of_bag import estimate_posteriors, prune_trees
from ensemble_lib.theory.bias_variance import bias_variance
from ensemble_lib.theory.diversity import kappa_error, pairwise_diversity
from ensemble_lib.theory.margins import margin_bound, margins
from ensemble_lib.theory.strength import strength_and_correlation

X = np.random.default_rng(0).random((40, 3))
y, values = 1 * (X[:, 0] + X[:, 1] > 1), X @ [1, 2, 3]
SAID = [[1, 1, 0], [1, 0, 0]]


def test_a_soft_vote_that_ties_but_for_rounding_goes_to_the_first_class():
    said = np.array([[0.6, 0.4], [0.7, 0.3], [0.2, 0.8]])
    assert rules.soft_vote(said) == rules.soft_vote(said[:, ::-1]) == 0
    assert rules.soft_vote(np.stack([said, said[:, ::-1]], axis=1)).tolist() == [0, 0]


def test_r_squared_of_a_constant_target_is_one_or_zero():
    constant = np.full(40, 0.1)
    for model in (DecisionTreeRegressor(), BaggingRegressor(n_estimators=7, random_state=0)):
        assert model.fit(X, constant).score(X, constant) == 1
    assert LinearRegression().fit(X, values).score(X[:3], constant[:3]) == 0


def bag_with_a_rare_class(name):
    labels = np.r_[name, y[1:] + 1]
    bag = BaggingClassifier(PrunedTreeClassifier(), 8, random_state=0).fit(X, labels)
    assert {len(tree.classes_) for tree in bag.estimators_} == {2, 3}
    return bag


@pytest.mark.parametrize("tune", [prune_trees, estimate_posteriors])
def test_tuning_does_not_depend_on_the_name_of_a_class_that_some_samples_lack(tune):
    first, last = (tune(bag_with_a_rare_class(name)) for name in (0, 3))
    for one, other in zip(first.estimators_, last.estimators_, strict=True):
        assert one.predict(X).tolist() == (other.predict(X) % 3).tolist()
        assert one.predict_proba(X).shape == (40, len(one.classes_))


def test_the_margin_bound_holds_when_a_late_round_is_perfect():
    data = make_moons(30, random_state=0)
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=3)).fit(data.X, data.y)
    errors, says = model.estimator_errors_, model.estimator_weights_
    assert len(errors) > 1 and errors[-1] == 0
    won_by = margins(model, data.X, data.y)
    for theta in (0, 0.3, 0.9):
        bound = margin_bound(errors.tolist(), theta)
        assert bound == pytest.approx(np.exp((theta - won_by) * says.sum()).mean())
        assert bound >= np.mean(won_by <= theta)


def test_a_network_ignores_a_column_that_was_constant_in_training():
    network = MLPRegressor(random_state=0).fit(np.c_[X, np.ones(40)], values)
    same, other = (network.predict(np.c_[X, np.full(40, cell)]) for cell in (1, 1000))
    assert same.tolist() == other.tolist()


def test_labels_of_mixed_types_can_be_scored():
    tree = DecisionTreeClassifier().fit([[0], [1]], [1, "a"])
    assert tree.score([[0]], ["a"]) == 0


def test_a_vote_takes_a_seed_for_its_ties():
    assert {rules.plurality_vote([1, 2], rng=seed) for seed in range(20)} == {1, 2}


def test_the_file_reader_s_settings(tmp_path):
    (path := tmp_path / "table.csv").write_text("a,b\n1,x\n2,y\n")
    assert load_table(path, categories=None).X.tolist() == [[1], [2]]
    with pytest.raises(InputError, match="no column '3'"):
        load_table(path, keep=3)
    with pytest.raises(InputError, match="one character"):
        load_table(path, separator=1)


@pytest.mark.parametrize(
    ("sentence", "call"),
    [
        ("random_state must", lambda: RandomForestClassifier(3, random_state=-1).fit(X, y)),
        ("random_state must", lambda: MLPClassifier(random_state=1.5).fit(X, y)),
        ("random_state must", lambda: PrunedTreeClassifier(random_state="0").fit(X, y)),
        ("random_state must", lambda: make_moons(random_state="0")),
        ("noise must", lambda: make_moons(noise=-1)),
        ("noise must", lambda: make_friedman(noise="1")),
        ("noise is a variance", lambda: bias_variance(SAID, [1, 0, 0], noise=None)),
        ("list of 40 numbers", lambda: DecisionTreeClassifier().fit(X, y, "balanced")),
        ("list of 1 numbers", lambda: VotingClassifier([MLPClassifier()], weights={}).fit(X, y)),
        ("different lengths", lambda: DecisionTreeClassifier().fit(X[:2], [[1, 2], [1]])),
        ("Text never", lambda: DecisionTreeClassifier().fit(X, y).score(X, y.astype(str))),
        ("Text never", lambda: pairwise_diversity(SAID, ["1", "1", "0"])),
        ("Text never", lambda: kappa_error(SAID, ["1", "1", "0"])),
        ("Text never", lambda: strength_and_correlation(SAID, ["1", "1", "0"])),
        ("truth is None", lambda: kappa_error(SAID, None)),
        ("differ in length", lambda: strength_and_correlation([[1, 0], [1]], [1, 0])),
        ("one for each class", lambda: rules.soft_vote([0.2, 0.8])),
        ("n_classes must", lambda: rules.log_odds_weights([0.1, 0.2], 0)),
        ("confidence must", lambda: rules.plurality_vote(SAID, confidence=[[1, 2, 3], [1]])),
        ("finite number", lambda: platt(["a", "b"], [1, 0])),
    ],
)
def test_a_slip_gets_a_sentence(sentence, call):
    with pytest.raises(InputError, match=sentence):
        call()
