"""The page that lists every numbered equation with its chapter, its code and its check."""

from pathlib import Path

from ensemble_lib.base.words import tr, trc
from ensemble_lib.book.markup.equations import find_equations

#: These name a quantity or state a rule. They claim nothing, so a check could only test code.
DEFINITIONS = {1, 2, 4, 5, 15, 20, 21, 22, 23, 24, 25, 26, 27, 29, 30, 33, 34, 35, *range(37, 43)}
#: Results of probability that an exercise starts from. The book states them without proof.
QUOTED = {43, 44}


def equation_index(chapters: Path) -> str:
    """The body of the page, in Markdown."""
    blocks = []
    for number, equation in find_equations(chapters).items():
        if not equation.statements:
            continue
        chapter = equation.home
        blocks += [f"$$\n{tex}\n$$" for tex in equation.statements[chapter]]
        facts = [_standing(number).format(n=int(chapter[:2]), address=f"{chapter}#z8-{number}")]
        if equation.code:
            names = trc("between the items of a list", ", ").join(f"`{n}`" for n in equation.code)
            facts.append(tr("Code: {names}.", names=names))
        if equation.checks:
            checks = trc("between clauses", "; ").join(equation.checks)
            facts.append(tr("Check: {checks}.", checks=checks))
        blocks.append("\n".join(f"- {fact}" for fact in facts))
    return "\n\n".join(blocks)


def _standing(number: int) -> str:
    if number in DEFINITIONS:
        return tr("A definition in [chapter {n}]({address}).")
    if number in QUOTED:
        return tr("Quoted in [chapter {n}]({address}).")
    return tr("Derived in [chapter {n}]({address}).")
