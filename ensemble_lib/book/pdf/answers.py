"""Moving a page's hints, solutions and the answers to its concept questions to the back."""

from collections.abc import Iterator
from html import escape
from string import ascii_uppercase

from bs4 import BeautifulSoup, Tag

from ensemble_lib.base.words import tr

FOLD = "details:not([class])"
NUMBER = '<span class="number"></span>'  # paper.js writes the number of the link's page here


def markup(html: str) -> BeautifulSoup:
    """The HTML as elements."""
    return BeautifulSoup(html, "html.parser")


def page_link(target: str) -> str:
    """A link that shows on which page the element with this id is."""
    return f'<a class="page" href="#{escape(target)}">{tr("p. {number}", number=NUMBER)}</a>'


def take_answers(article: Tag) -> str:
    """Take the answers out of a page, and leave their page numbers. Returns them as HTML."""
    back, last = [], None
    for count, run in enumerate(list(_runs(article)), 1):
        heading = run[0].find_all_previous(["h1", "h2", "h3"], limit=1)[0]
        if heading is not last:
            link = page_link(str(heading["id"]))
            back.append(f"<h3>{heading.decode_contents()} {link}</h3>")
        take = _take_choices if run[0].get("class") else _take_folds
        back.append(take(run, f"{article['id']}.answer-{count}"))
        last = heading
    return "".join(back)


def _runs(article: Tag) -> Iterator[list[Tag]]:
    """The folds of one exercise, or the choices of one question: those that follow one another."""
    run: list[Tag] = []
    for fold in article.select(f"{FOLD}, .choice"):
        follows = run and run[-1].find_next_sibling() is fold
        if run and not (follows and run[-1].has_attr("class") == fold.has_attr("class")):
            yield run
            run = []
        run.append(fold)
    if run:
        yield run


def _take_folds(folds: list[Tag], name: str) -> str:
    pointers, back = [], []
    for count, fold in enumerate(folds, 1):
        label, target = _take_summary(fold), f"{name}-{count}"
        pointers.append(f"<span>{label} {page_link(target)}</span>")
        back.append(_answer(target, label, fold.decode_contents()))
    _replace(folds, f'<p class="pointers">{"".join(pointers)}</p>')
    return "".join(back)


def _take_choices(choices: list[Tag], name: str) -> str:
    if choices[0].name == "p":  # a book without solutions
        _replace(choices, _lettered([one.decode_contents() for one in choices]))
        return ""
    bold = (p.select_one("strong:first-child") for p in choices[0].find_previous_siblings("p"))
    number = next(one.text for one in bold if one and one.text[:1].isdigit())
    right = [ascii_uppercase[i] for i, one in enumerate(choices) if "right" in one["class"]]
    asked = _lettered([_take_summary(one) for one in choices], f"{name}-question")
    reasons = _lettered([one.decode_contents() for one in choices])
    _replace(choices, f'{asked}<p class="pointers">{tr("Answer")} {page_link(name)}</p>')
    label = f"{escape(number)} {' '.join(right)} {page_link(f'{name}-question')}"
    return _answer(name, label, reasons)


def _take_summary(fold: Tag) -> str:
    return fold.select("summary")[0].extract().decode_contents()


def _lettered(items: list[str], name: str = "") -> str:
    listed = "".join(f"<li>{item}</li>" for item in items)
    return f'<ol class="choices" type="A" id="{name}">{listed}</ol>'


def _answer(name: str, label: str, body: str) -> str:
    return f'<div class="answer" id="{name}"><h4>{label}</h4><div>{body}</div></div>'


def _replace(run: list[Tag], html: str) -> None:
    run[0].insert_before(markup(html))
    for one in run:
        one.extract()
