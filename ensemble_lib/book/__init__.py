"""The `ensemble-book` command, and all that knows about Sphinx."""


class BookError(Exception):
    """A reason to stop, in a sentence for the person at the terminal."""
