"""One homework as it was set. Its folder keeps a record, so it is marked with the right secret."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from ensemble_lib.base.words import language, tr
from ensemble_lib.book import BookError
from ensemble_lib.book.homework.class_tables import Student
from ensemble_lib.book.homework.workbooks import workbook
from ensemble_lib.book.translation.fonts import inline_faces
from ensemble_lib.checks.homework import Homework, homework
from ensemble_lib.checks.homework.blanks import Blank
from ensemble_lib.checks.homework.paper import CODE_KEY, printed
from ensemble_lib.checks.homework.variants import Only, canonical, sheet_code

RECORD, FORMAT = "homework.json", 1
FILES = ("sheets.html", "key.xlsx", "answers.xlsx", RECORD)


@dataclass(frozen=True)
class Assignment:
    """Who got a sheet, the secret unless the sheets are public, and which exercises were set."""

    students: list[Student]
    secret: str | None
    only: Only

    @classmethod
    def read(cls, folder: Path) -> Self:
        """The homework that was written to a folder."""
        try:
            record = json.loads((folder / RECORD).read_bytes())
            if record["format"] != FORMAT:
                raise BookError(
                    tr(
                        "{folder} is from a later release of the book. Mark it there.",
                        folder=folder,
                    )
                )
            students = [Student(number, name) for number, name in record["students"]]
            return cls(students, record["secret"], record["only"])
        except (FileNotFoundError, NotADirectoryError):
            raise BookError(
                tr(
                    '{folder} holds no {file}. First name the folder that "ensemble-book homework" '
                    "wrote, and then the answers.",
                    folder=folder,
                    file=RECORD,
                )
            ) from None
        except (ValueError, LookupError, TypeError):
            raise BookError(
                tr(
                    "{file} is damaged. Set the same homework again in another folder, "
                    "with the secret that is in key.xlsx.",
                    file=folder / RECORD,
                )
            ) from None

    @cached_property
    def sheets(self) -> dict[Student, Homework]:
        """Each student's exercises."""
        return {student: homework(student.number, self.secret) for student in self.students}

    @cached_property
    def blanks(self) -> list[Blank]:
        """One sheet's blanks. Every sheet has the same keys and labels."""
        return homework(0).blanks(self.only)

    @property
    def full_marks(self) -> int:
        """How many of the blanks are marked."""
        return sum(bool(blank.answer) for blank in self.blanks)

    def code(self, student: Student) -> str:
        """The code that is printed on a student's sheet."""
        return sheet_code(student.number, self.secret)

    def fits(self, student: Student, code: str) -> bool:
        """Whether answers with this code, which may be empty, can be for the student's sheet."""
        return not code or canonical(code) == self.code(student)

    def outcomes(self, student: Student, answers: Mapping[str, str]) -> dict[str, str]:
        """By key, how each blank of the student's sheet is marked."""
        blanks = self.sheets[student].blanks(self.only)
        return {blank.key: blank.mark(answers.get(blank.key)).outcome for blank in blanks}

    def score(self, student: Student, answers: Mapping[str, str]) -> int:
        """How many of the answers are right."""
        return [*self.outcomes(student, answers).values()].count("right")

    def files(self) -> dict[str, bytes]:
        """The contents of each of `FILES`."""
        header = [tr("Student number"), tr("Name"), CODE_KEY, *(blank.key for blank in self.blanks)]
        key, empty = [header], [header]
        for student, sheet in self.sheets.items():
            start = [*student, self.code(student)]
            key.append(start + [blank.written for blank in sheet.blanks(self.only)])
            empty.append(start + [""] * len(self.blanks))
        questions = [[tr("Column"), tr("Question")], *([one.key, one.label] for one in self.blanks)]
        pages = [(sheet, student.name) for student, sheet in self.sheets.items()]
        record = {"format": FORMAT, "secret": self.secret, "only": self.only}
        secret = {tr("Secret"): [[tr("Secret")], [self.secret]]} if self.secret else {}
        contents = [
            printed(pages, self.only, self.secret, _faces()).encode(),
            workbook({tr("Key"): key, tr("Questions"): questions, **secret}),
            workbook({tr("Answers"): empty}),
            json.dumps(record | {"students": self.students}, ensure_ascii=False, indent=1).encode(),
        ]
        return dict(zip(FILES, contents, strict=True))


def _faces() -> str:
    """A font for a machine that has no Chinese one. With no network, the sheets do without."""
    with suppress(BookError, OSError):
        if language() == "zh":
            return inline_faces()
    return ""
