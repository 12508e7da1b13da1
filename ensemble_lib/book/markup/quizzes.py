"""Concept questions. Each is a Markdown cell in which every choice is a fold with its reason."""

import re
from dataclasses import dataclass

CHOICE = re.compile(
    r'<details class="choice( right)?"><summary>(.*?)</summary>(.*?)</details>', re.DOTALL
)
UNANSWERED = re.compile(r'<p class="choice">(.*?)</p>')  # in a book without solutions


@dataclass(frozen=True)
class Choice:
    """One answer. `text` is HTML with no tags, and `reason` is Markdown."""

    text: str
    right: bool
    reason: str


@dataclass(frozen=True)
class Question:
    """A question in Markdown, and its choices."""

    text: str
    choices: list[Choice]


def question_in(cell: str) -> Question | None:
    """The question that a cell asks, if it is one."""
    choices = [Choice(text, bool(right), why.strip()) for right, text, why in CHOICE.findall(cell)]
    choices += [Choice(text, False, "") for text in UNANSWERED.findall(cell)]
    text = UNANSWERED.sub("", CHOICE.sub("", cell)).strip()
    return Question(text, choices) if choices else None
