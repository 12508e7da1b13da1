"""A linear support vector machine: a learner whose scores are no probabilities."""

from functools import partial
from typing import NoReturn

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints
from ensemble_lib.base.scores import by_class
from ensemble_lib.learners.linear import LinearClassifier
from ensemble_lib.learners.newton import minimise
from ensemble_lib.learners.objective import Bend, Objective


class LinearSVC(LinearClassifier):
    """The plane with the widest soft margin, under the squared hinge loss max(0, 1 − y · score)².

    The score is ±1 at the margin. With more than two classes, each has a plane against the rest.
    For probabilities, wrap it in `CalibratedClassifierCV`.

    Args:
        C: How much the loss counts against the penalty ½‖w‖² on standardised columns.
    """

    def _planes(self, Z: Floats, codes: Ints, weights: Floats, ridge: Floats) -> Floats:
        classes = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        losses = (partial(squared_hinge, 2.0 * (codes == c) - 1, weights) for c in classes)
        return np.vstack([minimise(Objective(Z, loss, ridge), 1) for loss in losses])

    def predict(self, X: Data) -> Array:
        """The class with the highest score."""
        scores = by_class(self.decision_function(X))
        return self.classes_[self.labels_.winners(scores)]

    @property
    def predict_proba(self) -> NoReturn:
        """Absent, so that `hasattr` tells an ensemble the truth."""
        raise AttributeError


def squared_hinge(side: Floats, weights: Floats, scores: Floats) -> tuple[float, Floats, Bend]:
    """The `Loss` of one plane, which should have each row on its side, +1 or −1."""
    shortfall = np.maximum(0, 1 - side * scores)  # above 0 for the support vectors alone
    weighted = weights * shortfall
    loss = float(np.vdot(weighted, shortfall))
    return loss, -2 * side * weighted, lambda c, e: 2 * weights * (shortfall > 0)
