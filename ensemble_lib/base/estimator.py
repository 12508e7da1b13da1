"""The bookkeeping that lets an estimator's own file hold little but its algorithm."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np

from ensemble_lib.base.arrays import TIE, Array, Data, Floats, Ints
from ensemble_lib.base.errors import InputError, NotFittedError
from ensemble_lib.base.floats import magnitude
from ensemble_lib.base.inputs import (
    as_numbers,
    as_shares,
    as_table,
    as_targets,
    as_values,
    as_weights,
    category_columns,
    check_comparable,
    column_names,
)
from ensemble_lib.base.labels import Labels
from ensemble_lib.base.words import tr


class Learner(Protocol):
    """All that an ensemble asks of a member."""

    def fit(self, X: Any, y: Any, /) -> Any: ...
    def predict(self, X: Any, /) -> Any: ...


#: An ensemble asks for this of every member, and it is slow to work out.
signature: Callable[[Any], inspect.Signature] = lru_cache(inspect.signature)


class Estimator:
    """Settings are constructor arguments; what `fit` learns has a name that ends in `_`."""

    #: Whether X may hold text columns and empty cells.
    takes_any_table = True
    #: Whether rows of weight 0 are left out from the start, with any class that has no other row.
    _drops_weightless_rows = False
    _categorical: tuple[int, ...] = ()
    labels_: Any  # a classifier's `Labels`, and None for a regressor

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name; with `deep`, also the members' settings, as `member__setting`."""
        params = {name: getattr(self, name) for name in signature(type(self)).parameters}
        for name, part in self._parts().items() if deep else ():
            params[name] = part
            if hasattr(part, "get_params") and not isinstance(part, type):
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change settings, named as `get_params` names them."""
        for path in sorted(params, key=lambda path: path.count("__")):
            name, _, inner = path.partition("__")
            if inner and hasattr(self._parts().get(name), "set_params"):
                self._parts()[name].set_params(**{inner: params[path]})
            elif path in self.get_params(deep=False):
                setattr(self, path, params[path])
            else:
                known = ", ".join(self.get_params())
                raise InputError(
                    "{model} has no setting {path!r}. It has: {known}.",
                    model=type(self).__name__,
                    path=path,
                    known=known,
                )
        return self

    def blank_copy(self, n_columns: int, labels: Labels | None) -> Self:
        """For ensembles: a copy that knows the shape and classes of a table that is checked."""
        model = self.__new__(type(self))
        settings = {k: v for k, v in vars(self).items() if k[0] != "_" != k[-1]}
        vars(model).update(settings, n_features_in_=n_columns)
        if labels:
            vars(model).update(labels_=labels, classes_=labels.classes)
        return model

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, parameter in signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    if not TYPE_CHECKING:  # a type checker would take any misspelt attribute as valid

        def __getattr__(self, name):
            if name.endswith("_") and not name.startswith("_"):
                raise NotFittedError(
                    "This {} has no {}. If it is not fitted yet, call fit(X, y) first.",
                    type(self).__name__,
                    name,
                )
            raise AttributeError(tr("{} has no attribute {!r}.", type(self).__name__, name))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        classifies = isinstance(self, Classifier)
        return Tags(
            estimator_type="classifier" if classifies else "regressor",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags() if classifies else None,
            regressor_tags=None if classifies else RegressorTags(),
            input_tags=InputTags(allow_nan=self.takes_any_table, string=self.takes_any_table),
        )

    def _parts(self) -> dict[str, Any]:
        """The settings that may have settings of their own."""
        return self.get_params(deep=False)

    def _begin_fit(self, X: Data, y: Data, weights: Data = None) -> tuple[Array, Array, Floats]:
        """Forget the last fit. Return the new table, y's codes or values, and the weights."""
        table = as_table(X)
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        self.n_features_in_: int = table.shape[1]
        self._categorical = category_columns(X)
        if names := column_names(X):
            self.feature_names_in_ = np.fromiter(names, dtype=object)
        y, weights = as_targets(y, len(table)), as_weights(weights, len(table))
        if self._drops_weightless_rows and not weights.all():
            table, y, weights = (part[weights > 0] for part in (table, y, weights))
        return table, self._read_targets(y, weights), weights

    def _read_targets(self, y: Array, weights: Floats) -> Array:
        raise NotImplementedError

    def _numbers(self, X: Data) -> Floats:
        """`_table`, for a learner that needs a number in every cell."""
        return as_numbers(self._table(X), self)

    def _table(self, X: Data) -> Array:
        """Rows to predict, with their columns in the order of the fit."""
        model = type(self).__name__
        if "n_features_in_" not in vars(self):
            raise NotFittedError("This {} is not fitted yet. Call fit(X, y) first.", model)
        given, fitted = column_names(X), list(vars(self).get("feature_names_in_", ()))
        if given and fitted and given != fitted:
            if set(given) != set(fitted):
                raise InputError(
                    "{model} was fitted on the columns {fitted}, not on {given}.",
                    model=model,
                    fitted=fitted,
                    given=given,
                )
            X = X[fitted]
        table = as_table(X, self._categorical)
        if table.shape[1] != self.n_features_in_:
            raise InputError(
                "X has {given} features, but {model} is expecting {expected} features as "
                "input. Give it the columns that it was fitted on; a single row is written "
                "[[a, b]].",
                given=table.shape[1],
                model=model,
                expected=self.n_features_in_,
            )
        return table


class Classifier(Estimator):
    """An estimator that predicts labels."""

    def predict_proba(self, X: Data) -> Floats:
        """For each row, a probability for each of `classes_`."""
        raise NotImplementedError

    def predict(self, X: Data) -> Array:
        """The most probable label of each row."""
        probabilities = self.predict_proba(X)
        return self.classes_[self.labels_.winners(probabilities)]

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """The share of rows that are predicted right."""
        predicted = self.predict(X)
        truth = as_targets(y, len(predicted))
        check_comparable(getattr(self, "classes_", predicted), truth)
        right = predicted == truth
        return float(np.average(right, weights=as_weights(sample_weight, len(right))))

    def _read_targets(self, y: Array, weights: Floats) -> Ints:
        fractions = y.dtype.kind == "f" and (y % 1).any()
        if fractions and len(np.unique(y)) > max(10, min(100, len(y) / 2)):
            raise InputError("y holds continuous values, not classes. Use a regressor.")
        self.labels_: Labels = Labels.of(y, weights)
        self.classes_: Array = self.labels_.classes
        if len(self.classes_) < 2:
            only = self.classes_.tolist()[0]
            raise InputError("y holds only one class, {!r}. A classifier needs at least two.", only)
        return self.labels_.encode(y)


class Regressor(Estimator):
    """An estimator that predicts numbers."""

    labels_: Any = None

    def predict(self, X: Data) -> Floats:
        """A number for each row."""
        raise NotImplementedError

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """R²: 1 for a perfect fit, 0 for one no better than the mean of y."""
        predicted = self.predict(X)
        return r_squared(as_values(y, len(predicted)), predicted, sample_weight)

    def _read_targets(self, y: Array, weights: Floats) -> Floats:
        return as_values(y, len(y))


def r_squared(truth: Floats, predicted: Floats, sample_weight: Data = None) -> float:
    """One less the share of the variance of `truth` that is left in the errors.

    A constant `truth` has no variance to explain: it scores 1 if it is predicted, and else 0.
    """
    shares = as_shares(sample_weight, len(truth))
    truth, predicted, shares = (one[shares > 0] for one in (truth, predicted, shares))
    offsets = truth - truth[shares.argmax()]
    if not offsets.any():
        return float(np.allclose(predicted, truth, rtol=TIE, atol=0))
    unit = magnitude(offsets)
    with np.errstate(all="ignore"):
        error = shares @ ((truth - predicted) / unit) ** 2
        score = 1 - error / (shares @ (offsets / unit - shares @ (offsets / unit)) ** 2)
    if not np.isfinite(score):
        raise InputError("R² is too far below 0 for a float to hold. Check the units of y.")
    return float(score)
