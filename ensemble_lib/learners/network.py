"""A neural network with one hidden layer: an unstable learner that is not a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Seed, last
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Estimator, Regressor
from ensemble_lib.base.inputs import as_generator, as_numbers, check_count
from ensemble_lib.base.scores import softmax
from ensemble_lib.learners.scaling import Scaling


@dataclass(eq=False, repr=False)
class Network(Estimator):
    """What the two networks share: standardised columns, a layer of tanh units, and training."""

    hidden_layer_sizes: int = 16
    max_iter: int = 200
    learning_rate_init: float = 0.03
    random_state: Seed = None
    takes_any_table = False

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Train for `max_iter` epochs, each being one step on all of the rows."""
        return last(self.staged_fit(X, y, sample_weight))

    def staged_fit(self, X: Data, y: Data, sample_weight: Data = None) -> Iterator[Self]:
        """Train, and pause after every epoch so that the network can be judged or copied."""
        n_hidden = check_count("hidden_layer_sizes", self.hidden_layer_sizes)
        if not (isinstance(rate := self.learning_rate_init, Real) and 0 < float(rate) < np.inf):
            raise InputError("learning_rate_init must be a positive number, not {!r}.", rate)
        table, y, weights = self._begin_fit(X, y, sample_weight)
        targets = self._targets(y, weights)
        self.scaling_: Scaling = Scaling.of(as_numbers(table, self), weights)
        inputs, shares = self._inputs(table), weights[:, None] / weights.sum()

        rng, n_inputs = as_generator(self.random_state), inputs.shape[1]
        self.hidden_: Floats = rng.normal(0, n_inputs**-0.5, (n_inputs, n_hidden))
        # The output layer starts at zero, so that the order of the classes makes no difference.
        self.output_: Floats = np.zeros((n_hidden, targets.shape[1]))
        self.offset_: Floats = np.zeros(targets.shape[1])
        optimisers = [Adam(part) for part in (self.hidden_, self.output_, self.offset_)]

        for epoch in range(1, check_count("max_iter", self.max_iter) + 1):
            units, outputs = self._forward(inputs)
            miss = shares * (outputs - targets)  # the slope of log loss and of squared loss alike
            blame = miss @ self.output_.T * (1 - units**2)  # back through tanh
            slopes = inputs.T @ blame, units.T @ miss, miss.sum(axis=0)
            for optimiser, slope in zip(optimisers, slopes, strict=True):
                optimiser.step(slope, self.learning_rate_init, epoch)
            self.n_iter_ = epoch
            yield self

    def _inputs(self, X: Data) -> Floats:
        """The standardised columns, and one of ones to carry the hidden units' offsets."""
        return self.scaling_.design(self._numbers(X))

    def _forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        units = np.tanh(inputs @ self.hidden_)
        scores = units @ self.output_ + self.offset_
        return units, np.ascontiguousarray(softmax(scores)) if self.labels_ else scores

    def _targets(self, y: Array, weights: Floats) -> Floats:
        raise NotImplementedError


class MLPClassifier(Network, Classifier):
    """One hidden layer of tanh units and a softmax, trained on log loss.

    Args:
        hidden_layer_sizes: How many hidden units.
        max_iter: How many epochs.
        learning_rate_init: About how far a weight moves in one epoch.
        random_state: The seed of the starting weights.
    """

    def predict_proba(self, X: Data) -> Floats:
        """The network's outputs."""
        return self._forward(self._inputs(X))[1]

    def _targets(self, y: Array, weights: Floats) -> Floats:
        return np.eye(len(self.classes_))[y]


class MLPRegressor(Network, Regressor):
    """One hidden layer of tanh units and a linear output, trained on squared loss.

    Args:
        hidden_layer_sizes: How many hidden units.
        max_iter: How many epochs.
        learning_rate_init: About how far a weight moves in one epoch.
        random_state: The seed of the starting weights.
    """

    def predict(self, X: Data) -> Floats:
        """The network's output, in the units of y."""
        return self.y_scaling_.restore(self._forward(self._inputs(X))[1][:, 0])

    def _targets(self, y: Array, weights: Floats) -> Floats:
        self.y_scaling_ = Scaling.of(y, weights)
        return self.y_scaling_(y)[:, None]


class Adam:
    """Gradient descent in which each weight's step is scaled by its own recent slopes."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights
        self.mean, self.square = np.zeros((2, *weights.shape))

    def step(self, slope: Floats, rate: float, t: int) -> None:
        """Take step t, in place."""
        self.mean += 0.1 * (slope - self.mean)
        self.square += 0.001 * (slope**2 - self.square)
        mean, square = self.mean / (1 - 0.9**t), self.square / (1 - 0.999**t)  # both began at 0
        self.weights -= rate * mean / (np.sqrt(square) + 1e-8)
