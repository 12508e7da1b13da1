"""The chapters' concept questions, for the practice page to ask again."""

import re
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ensemble_lib.book.markup.cells import Notebook
from ensemble_lib.book.markup.quizzes import Question, question_in
from ensemble_lib.book.site.formulas.typesetting import mathml
from ensemble_lib.book.site.practice.paper import with_links

#: These formulas are short, and MathML is the lightest form for them.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
MARKDOWN.use(dollarmath_plugin, renderer=lambda tex, _: mathml(tex))
FOR_THE_CHAPTER = re.compile(r"^\*\*\d+\.\*\*|\[([^\[\]]*)\]\([^()\s]*\)")  # its number, and links


def questions_in(notebook: Notebook) -> dict[str, Question]:
    """By their cells' ids. A book without solutions has none that can be marked."""
    found = {cell["id"]: question_in("".join(cell["source"])) for cell in notebook["cells"]}
    return {key: one for key, one in found.items() if one and any(c.right for c in one.choices)}


def question_data(question: Question) -> dict[str, Any]:
    """Its words are HTML."""
    choices = [
        {"text": choice.text, "right": choice.right, "reason": _html(choice.reason)}
        for choice in question.choices
    ]
    return {"text": _html(question.text), "choices": choices}


def _html(markdown: str) -> str:
    html = MARKDOWN.render(FOR_THE_CHAPTER.sub(r"\1", markdown))
    return with_links(html.replace(' class="math inline"', ""))
