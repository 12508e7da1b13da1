"""Keep a model's training rows out of the files that it is saved in."""

from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from ensemble_lib.base.errors import InputError

Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Unpickled(Generic[Kept]):
    """Holds training rows, which copies of the model share and a pickle leaves behind."""

    rows: Kept | None = field(default=None, repr=False)

    def get(self) -> Kept:
        """The rows, if they are still here."""
        if self.rows is None:
            raise InputError(
                "This needs the training rows, which a pickled model does not hold. "
                "Fit the model again, or do this before saving it."
            )
        return self.rows

    def __reduce__(self) -> tuple[Any, ...]:
        return Unpickled, ()

    def __deepcopy__(self, _: object) -> Self:
        return self
