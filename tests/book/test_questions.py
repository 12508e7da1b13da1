"""A reader who has not read the book plays the concept questions, and must do as chance does."""

import re
from collections import Counter
from functools import cache

import nbformat
import numpy as np
import pytest

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.markup.quizzes import Choice, Question, question_in
from ensemble_lib.book.translation import prose

#: Words that a practised guesser looks for, or avoids.
CUES = {
    "hedged": r"\b(can|may|might|tends?|about|near(ly)?|almost|little|likely|roughly)\b"
    "|可能|可以|往往|约|几乎|接近|差不多|左右|多半",
    "it depends": r"depends|not always|cannot tell|not show|s little|you need|unknown"
    "|要看|取决|不一定|无法判断|看不出|说明不了|才能知道",
    "absolute": r"\b(all|always|never|only|none|nothing|every|any|must|exactly|certain)\b"
    "|都|全|总是|从不|绝不|只|任何|每|必须|(?<!不)一定|恰好|毫无",
    "gives a reason": r"\b(since|because|as there|as each|as it)\b|因为",
    "negative": r"\b(no|not|cannot|never|none|neither)\b|不|没|无",
    "yes": r"^Yes|^(能|是|算|合理|一定|可能)，",
    "both or neither": r"\b(both|neither|none)\b|两[者个]都|二者都|^都|三项都",
    "no change": r"\b(stays?|still|same)\b|不变|不再变|仍|保持|一直|一样|相同",
}


@cache
def chapters(language):
    """The questions of each chapter."""
    found, root = [], shipped_root()
    for path in sorted(root.glob("chapters/[01][0-9]-*.ipynb")):
        texts = {cell.id: cell.source for cell in nbformat.read(path, 4).cells}
        if language != "en":
            passages = prose.read(prose.file_of(path, root, language))
            texts = {name: passages[name].text for name in texts if name in passages}
        found.append([question for text in texts.values() if (question := question_in(text))])
    return [questions for questions in found if questions]


def key(question):
    return [choice.right for choice in question.choices].index(True)


def parts(text):
    """English words, numbers, and pairs of Chinese characters."""
    return {
        *re.findall(r"[a-z]{4,}|\d[\d.]*\d|\d", text.lower()),
        *re.findall("(?=([一-鿿]{2}))", text),
    }


def likeness(text, texts):
    """How much a choice shares with the others. Wrong ones are often made from the right one."""
    return sum(
        len(parts(text) & parts(one)) / max(len(parts(text) | parts(one)), 1) for one in texts
    )


def number_in(text):
    found = re.search(r"(−?\d+(?:\.\d+)?)(?:/(\d+))?", text)
    return float(found[1].replace("−", "-")) / float(found[2] or 1) if found else np.nan


def ways_to_rank(question, before):
    """Under each strategy's name, a score for each choice. `before` is the last question's key."""
    texts = [choice.text for choice in question.choices]
    places, lengths = np.arange(len(texts)), np.array([len(text) for text in texts])
    cues = {
        name: np.array([bool(re.search(cue, t, re.I)) for t in texts]) for name, cue in CUES.items()
    }
    numbers = np.array([number_in(text) for text in texts])
    numbers = numbers if np.isfinite(numbers).all() else 0 * places
    likenesses = np.round([likeness(text, texts) for text in texts], 9)
    return {
        **{f"always {letter}": places == place for place, letter in enumerate("ABCD")},
        "the last": places,
        "neither first nor last": (places > 0) & (places < places[-1]),
        **{
            f"{step} on from the last key": places == (before + step) % len(texts)
            for step in range(4)
        },
        "longest": lengths,
        "shortest": -lengths,
        "of middling length": (lengths > lengths.min()) & (lengths < lengths.max()),
        **cues,
        "longest with no absolute": lengths - 1000 * cues["absolute"],
        "hedged with no absolute": 1 * cues["hedged"] + cues["it depends"] - cues["absolute"],
        "echoes the question": [len(parts(text) & parts(question.text)) for text in texts],
        "most like the others": likenesses,
        "least like the others": -likenesses,
        "largest number": numbers,
        "smallest number": -numbers,
        "a middle number": (numbers > numbers.min()) & (numbers < numbers.max()),
    }


def luck(questions):
    """Each strategy's marks above chance, in standard deviations. It draws among its best."""
    above, variance = Counter(), Counter()
    for question, last in zip(questions, [questions[-1], *questions], strict=False):
        for name, scores in ways_to_rank(question, key(last)).items():
            best = np.equal(scores, max(scores))
            chances = best / best.sum()
            above[name] += chances[key(question)] - chances.mean()
            variance[name] += chances.var()
    return {name: above[name] / variance[name] ** 0.5 for name in above if variance[name] > 1e-9}


def tells(questions):
    """The strategies that win. One that loses is a tell too: do the opposite."""
    return {name: round(float(z), 1) for name, z in luck(questions).items() if abs(z) > 2}


def test_a_tell_is_found():
    def question(n):
        return Question(
            "", [Choice("It may." if n % 3 == i else "No.", n % 3 == i, "") for i in range(3)]
        )

    found = tells([question(n) for n in range(30)])
    assert min(found["longest"], found["hedged"], found["1 on from the last key"]) > 2
    assert found["negative"] < -2 and "always A" not in found


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_way_of_guessing_beats_chance(language):
    questions = [question for chapter in chapters(language) for question in chapter]
    assert len(questions) >= 75
    assert tells(questions) == {}


def test_a_questions_number_does_not_tell_its_key():
    for same_number in zip(*chapters("en"), strict=False):
        found = luck(same_number)
        assert all(abs(found[f"always {letter}"]) < 2 for letter in "ABCD")
        assert {key(question) for question in same_number} == {0, 1, 2, 3}


def test_both_languages_have_the_same_keys():
    keys = [[[*map(key, chapter)] for chapter in chapters(name)] for name in ("en", "zh")]
    assert keys[0] == keys[1]
