"""What ensembles of different learners share: members with names."""

from collections.abc import Sequence
from typing import Any, Self

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Estimator, Learner

#: Learners, each alone or as a (name, learner) pair.
Learners = Sequence[Learner | tuple[str, Learner]]


class Mixed(Estimator):
    """An ensemble of given learners. One with no name is called by its class, in lower case."""

    estimators: Learners
    estimators_: list[Any]
    _drops_weightless_rows = True

    @property
    def takes_any_table(self) -> bool:  # type: ignore[override]
        """Whether every member takes text columns and empty cells."""
        return all(getattr(one, "takes_any_table", False) for _, one in _named(self.estimators))

    @property
    def named_estimators_(self) -> dict[str, Any]:
        """The fitted members by name."""
        return dict(zip(self.names_, self.estimators_, strict=True))

    def set_params(self, **params: Any) -> Self:
        """Change settings. `name=learner` replaces a member, and `name__setting` adjusts one."""
        self.estimators = params.pop("estimators", self.estimators)
        named = _named(self.estimators)
        if any(name in params for name, _ in named):
            self.estimators = [(name, params.pop(name, learner)) for name, learner in named]
        return super().set_params(**params)

    def _parts(self) -> dict[str, Any]:
        return dict(_named(self.estimators)) | super()._parts()

    def _learners(self) -> list[Learner]:
        """The members' learners. Their names are checked, and kept."""
        named = _named(self.estimators)
        if not named:
            raise InputError("estimators must be a list of learners, or of (name, learner) pairs.")
        names, learners = [name for name, _ in named], [learner for _, learner in named]
        taken = [*names, *self.get_params(deep=False)]
        for name in names:
            if not isinstance(name, str) or "__" in name or taken.count(name) > 1:
                raise InputError(
                    "A member cannot be named {!r}. Its name must be text without '__', and "
                    "differ from those of the other members and of the ensemble's settings.",
                    name,
                )
        self.names_: list[str] = names
        return learners


def _named(estimators: object) -> list[tuple[str, Any]]:
    """(name, learner) pairs. Unnamed learners of one class are told apart as tree-1, tree-2."""
    given = list(estimators) if isinstance(estimators, list | tuple) else []
    kinds = [type(one).__name__.lower() for one in given]
    named = []
    for i, (one, kind) in enumerate(zip(given, kinds, strict=True)):
        name = f"{kind}-{kinds[: i + 1].count(kind)}" if kinds.count(kind) > 1 else kind
        is_pair = isinstance(one, list | tuple) and len(one) == 2
        named.append(tuple(one) if is_pair else (name, one))
    return named
