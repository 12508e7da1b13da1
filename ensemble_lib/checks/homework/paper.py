"""Sheets for printing: a page for each student, with places for the answers."""

from collections.abc import Iterable

from ensemble_lib.base.html import plain
from ensemble_lib.base.words import LANGUAGES, language, tr
from ensemble_lib.checks.homework.blanks import Blank
from ensemble_lib.checks.homework.variants import Homework, Only, sheet_code

CODE_KEY = "sheet"  #: a sheet's code is handed in under this key, beside the answers
#: Chromium draws empty boxes for the first text that needs a font which is in the page itself.
LOAD_FONTS = "<script>document.fonts.forEach((face) => face.load())</script>"
STYLE = """
@page { margin: 12mm }
body { max-width: 186mm; margin: auto; font: 9pt sans-serif }
body:lang(zh) { font-family: Arial, "PingFang SC", "Microsoft YaHei", "Book Chinese", sans-serif }
body:lang(zh) { line-height: 1.3 }
article { break-after: page }
article:last-child { break-after: auto }
header { display: flex; justify-content: space-between; gap: 2em; font-size: 11pt }
header b { overflow-wrap: anywhere }
header > span { flex: none }
section { display: grid; grid-template-columns: 1fr 62mm; gap: 5mm; margin-top: 3mm }
section { break-inside: avoid }
section > div > div { margin: .4em 0 !important }
section > div > div:has(table) { display: inline-block; padding-right: 2em; vertical-align: top }
table { border-collapse: collapse }
td, th { padding: 0 .45em; text-align: center }
th { border-bottom: 1px solid #888 }
aside { display: flex; flex-direction: column; border: 1px solid; border-bottom: 0 }
aside p { display: flex; flex: 1; align-items: center; justify-content: space-between; margin: 0 }
aside p { min-height: 8mm; padding: 0 1.5mm; border-bottom: 1px solid; font-size: 8pt }
aside .words { flex: 4; align-items: start; padding-top: 1mm }
footer { margin-top: 1mm; font-size: 7pt }
small { display: block; color: #555; font-size: 6pt }
@media screen { article { margin: 12mm 0 } }
"""


def printed(
    sheets: Iterable[tuple[Homework, str]],
    only: Only,
    secret: str | None = None,
    faces: str = "",
) -> str:
    """A web page of sheets, each given with its student's name. `faces` is a font, as CSS."""
    pages = "".join(_page(sheet, name, only, secret) for sheet, name in sheets)
    head = f'<!doctype html><html lang="{LANGUAGES[language()]}"><meta charset="utf-8">'
    head += f"<style>{faces}{STYLE}</style>{LOAD_FONTS if faces else ''}"
    page = f"{head}<title>{tr('Homework')}</title>{pages}</html>"
    return page.encode("ascii", "xmlcharrefreplace").decode()  # the same in any file's encoding


def _page(sheet: Homework, name: str, only: Only, secret: str | None) -> str:
    title = f"<b>{plain(sheet.questions().title)}&emsp;{plain(name)}</b>"
    code = tr("Sheet code: {code}", code=f"<b>{sheet_code(sheet.seed, secret)}</b>")
    exercises = "".join(
        f"<section>{question._repr_html_()}<aside>{''.join(map(_place, blanks))}</aside></section>"
        for question, blanks in sheet.form(only)
    )
    how = tr(
        "To hand in online: on the book's homework page, tick “My teacher gave me a printed "
        "sheet”. Type your number, the code and your answers. Press “Copy my answers”, and send it."
    )
    header = f"<header>{title}<span>{code}</span></header>"
    return f"<article>{header}{exercises}<footer>{how}</footer></article>"


def _place(blank: Blank) -> str:
    """The label, over the key that names this answer's column in a table."""
    to_circle = " / ".join(label for _, label in blank.options) if len(blank.options) == 2 else ""
    label = f"<span>{plain(blank.label)}<small>{blank.key}</small></span>"
    return f'<p class="{"" if blank.answer else "words"}">{label}{plain(to_circle)}</p>'
