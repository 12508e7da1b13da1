"""Marking typed homework."""

from fractions import Fraction

import pytest

from ensemble_lib.checks.homework import homework
from ensemble_lib.checks.homework.blanks import Number, Numbers


@pytest.mark.parametrize(
    ("outcome", "answers"),
    [
        (
            "right",
            ["3/17", " 6 / 34", "0.176", ".18", "0,1765", "17.6%", "18 %", "０．１８", "0。18"],
        ),
        ("right", [Fraction(3, 17), 3 / 17, "+0.18"]),
        ("wrong", ["0.17", "0.177", "0.2", "0", "1/6", "-3/17", "−0.18", "17.6", "20%"]),
        ("unreadable", ["1/0", "3/17/2", "abc", "1e999999999", "0.18 0.19", "9" * 5000, "nan"]),
        ("empty", ["", "  ", None]),
    ],
)
def test_a_number_may_be_a_fraction_or_sensibly_rounded(outcome, answers):
    blank = Number("key", "ε", Fraction(3, 17))
    assert {answer: blank.mark(answer).outcome for answer in answers} == dict.fromkeys(
        answers, outcome
    )


def test_zeros_at_the_end_make_no_difference():
    blank = Number("key", "ε", Fraction(8, 27))  # 0.2963
    assert {blank.mark(one).outcome for one in ["0.30", "0.3", 0.3, "0.2960"]} == {"right"}
    assert Number("key", "ε", Fraction(2, 7)).mark("0.3").outcome == "wrong"


def test_a_list_may_be_in_any_order():
    blank = Numbers("key", "melons", [2, 7])
    assert {blank.mark(one).outcome for one in ["2, 7", "7，2", "2、7", "2 and 7", [7, 2]]} == {
        "right"
    }
    assert {blank.mark(one).outcome for one in ["2", "27", "2, 7, 1"]} == {"wrong"}
    assert blank.mark("2.7").outcome == "unreadable"


def from_the_key(sheet):
    """What a student types who has the teacher's key. The keys of answers are a stored format."""
    stumps, errors, alphas, H, wrong, oob, everyone, two, *split, better = sheet.answers().values()
    rounds = {"stump": stumps, "error": errors, "alpha": alphas}
    typed = {f"1a.{k}{t}": v for k in rounds for t, v in enumerate(rounds[k].split(";"), 1)}
    typed |= {"1b.score": H, "1b.ripe": "Yes" if H[0] == "+" else "no", "3c.better": better}
    typed |= {"2a.wrong": wrong, "2a.error": oob, "2b.error": everyone}
    typed |= dict(zip(["3a.melon1", "3a.melon2"], two.split(";"), strict=True))
    return typed | dict(zip(["3b.member_error", "3b.ambiguity", "3b.error"], split, strict=True))


@pytest.mark.parametrize("seed", range(25))
def test_the_key_is_marked_right_and_a_slip_is_not(seed):
    sheet = homework(seed)
    typed = from_the_key(sheet)
    marks = {key: mark for key, _, _, mark in sheet.check(typed).rows}
    assert marks.pop("2b.why") == "This has no answer yet."
    assert marks == dict.fromkeys(typed, "This is right.")

    rounds = sheet.boosting.rounds
    by_hand = sum(round(one.alpha, 3) * one.stump(sheet.boosting.new) for one in rounds)
    slips = {
        "1a.alpha1": f"{rounds[0].alpha + 0.01:.3f}",
        "1a.alpha2": f"{2 * rounds[1].alpha:.3f}",
    }
    slips |= {"1a.stump1": typed["1a.stump2"], "3b.error": typed["3b.member_error"]}
    rows = sheet.check(slips | {"1b.score": f"{by_hand:.2f}"}).rows
    assert [key for key, *_, mark in rows if mark == "This is right."] == ["1b.score"]


def test_an_unknown_key_is_refused_and_answers_stay_text():
    with pytest.raises(ValueError, match=r"1a\.error1"):
        homework(1).check({"1a": 3})
    assert "<img" not in homework(1).check({"2b.why": "<img src=x>"})._repr_html_()


#: For the public sheet of 2024A017: sugar ≤ 3.5, ε₃ = 4/15, melons 2, 3 and 7, H = 11 for melon 1.
FROM_PAPER = {
    "1a.stump1": (
        "含糖率小于3.5|含糖率<3.5|含糖率 ＜＝ 3,5|若含糖率不大于3.5，则为好瓜|含糖率>3.5为坏瓜"
        "|3.5≥糖度|Sugar is less than 3.50|ripe if sugar ≤ 3.5|sugar > 3.5 → −1|含糖量低于3.5。",
        "含糖率大于3.5|含糖率≥3.5|密度<3.5|含糖率不小于3.5|含糖率<3.5时为坏瓜|3.5<sugar|sugar<2.5",
        "含糖率|含糖率3.5|sugar<3|sugar<4.5|sugar<3.5 or density>1.5",
    ),
    "1a.error3": (
        "ε=4/15|ε₃ = 4/15 ≈ 0.27|≈0.267|约0.27|15分之4|4÷15|0.27.|(1+3)/15=4/15",
        "4分之15|ε=0.3|0.1=0.27|4/15=0.28",
        "ε=|0.27=ε|0.27或0.28",
    ),
    "1b.ripe": (
        "好瓜|是好瓜|是，好瓜|ripe (+1)|+1|√|✔️|Yes.|对",
        "坏瓜|不是好瓜|×|X|not ripe|−1|错",
        "是，坏瓜|更好|瓜|?",
    ),
    "2a.wrong": ("②③⑦|第2、3、7号瓜|melons 2, 3 & 7|x2, x3, x7", "237|②③", "2-7|不是2,3,7|瓜"),
    "3a.melon1": ("11%|11 ％|11|H=11.0%|百分之11|0.11", "10%|1100%|1.1", "11%%%"),
    "3c.better": ("×|✗|不如|没有更好|worse|No, not better|F", "√|更好|better|T", "好瓜|-1"),
}


@pytest.mark.parametrize("key", FROM_PAPER)
def test_answers_are_read_as_people_write_them_on_paper(key):
    [blank] = [one for one in homework("2024A017").blanks() if one.key == key]
    for outcome, texts in zip(["right", "wrong", "unreadable"], FROM_PAPER[key], strict=True):
        marks = {text: blank.mark(text).outcome for text in texts.split("|")}
        assert marks == dict.fromkeys(marks, outcome)
