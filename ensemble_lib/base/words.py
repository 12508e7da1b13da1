"""Wording that messages and figures share."""


def counted(number: int, noun: str) -> str:
    """Such as "1 tree" or "5 trees"."""
    return f"{number} {noun}{'s' * (number != 1)}"
