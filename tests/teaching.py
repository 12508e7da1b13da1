"""A teacher's commands and files, for the tests of homework."""

import json
from pathlib import Path

import openpyxl

from ensemble_lib.book.command.commands import parser


def run(*words):
    args = parser().parse_args(map(str, words))
    args.run(args)


def rows(file, sheet=0):
    header, *body = openpyxl.load_workbook(file).worksheets[sheet].values
    return [dict(zip(header, row, strict=True)) for row in body]


def save(file, *tables):
    book = openpyxl.Workbook(write_only=True)
    for title, table in enumerate(tables, start=1):
        sheet = book.create_sheet(str(title))
        for row in table:
            sheet.append(row)
    book.save(file)


def notebook(seed, answers, **more):
    work = {f"answer|{seed}|{key}": {"text": text} for key, text in answers.items()}
    cell = {"cell_type": "code", "source": "open('ran', 'w')"}
    ours = {"format": 1, "work": work, **more}
    return json.dumps({"cells": [cell], "metadata": {"ensemble_book": ours}})


def download(file, seed, answers, **more):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text(notebook(seed, answers, **more))


def totals(file="hw/marks.xlsx"):
    return [next(v for k, v in row.items() if k.startswith("Total")) for row in rows(file)]
