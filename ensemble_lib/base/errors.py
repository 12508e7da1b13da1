"""The errors that the library raises. Each carries a sentence that says what to do."""

from ensemble_lib.base.words import tr


class InputError(ValueError):
    """The data or the settings cannot be used as they are. The arguments are those of `tr`."""

    def __init__(self, message: str, /, *values: object, **named: object) -> None:
        super().__init__(tr(message, *values, **named))


class MissingFileError(InputError, FileNotFoundError):
    """No file has the given name."""


class TakenNameError(InputError):
    """A file has the name that a new one was to have."""


class NotFittedError(InputError, AttributeError):
    """A model was asked for something that only `fit` gives it."""


class UnusedColumnWarning(UserWarning):
    """A text column names rows rather than groups them, so trees do not split on it."""
