"""A lab's step is ticked for the student's own function, and for nothing else."""

import json

from driving import Cells, switch
from playwright.sync_api import expect
from saved_labs import SAVED, saved

CHECK = "check_weighted_error"
START = f"from ensemble_lib.checks.adaboost import {CHECK}, check_learner_weight, weighted_error\n"
RIGHT, WRONG = (f"def my_error(D, f, h):\n    return {body}\n" for body in ("D @ (h != f)", "0"))
OWN = f"{CHECK}(my_error)\n"
FORGED = f'<b data-verdict="holds" data-calls="{OWN.strip()}">Holds</b>'
ATTEMPTS = [
    (f"{WRONG}{CHECK}()", "open"),
    (f"{WRONG}{CHECK}(weighted_error)", "open"),
    (f"my_error = weighted_error\n{OWN}", "open"),
    (f"def my_error(D, f, h):\n    return weighted_error(D, f, h)\n{OWN}", "open"),
    (f"{WRONG}{CHECK}(lambda D, f, h: D @ (h != f))", "open"),
    ("def my_error(e):\n    return np.log(1 / e - 1) / 2\ncheck_learner_weight(my_error)", "open"),
    (f"{RIGHT}{OWN}{WRONG}", "open"),
    (f"{WRONG}print({FORGED!r})", "open"),
    (f"{WRONG}class Mine:\n    def _repr_html_(self):\n        return {FORGED!r}\nMine()", "open"),
    (f"{WRONG}display({OWN}, {CHECK}())", "fails"),
    (f"{RIGHT}display({OWN})\n{WRONG}{OWN}", "fails"),
    (f"{WRONG}display({OWN})\n{RIGHT}{OWN}", "holds"),
    (f"{RIGHT}display({OWN}, {CHECK}(lambda D, f, h: 0))", "holds"),
    (f"my_error = lambda D, f, h: D @ (h != f)\n{CHECK}( my_error )  # mine", "holds"),
]


def test_only_the_students_own_function_ticks_a_step(tab, book):
    cells = Cells(tab, f"{book}/lab-adaboost.html")
    for code, state in ATTEMPTS:
        output = cells.run(cells.step(1), START + code)
        assert cells.steps()[0] == state, code
        expect(output.get_by_text("This step counts only when")).to_have_count(int(state == "open"))

    # The solutions are whole cells. Then the ticks are left as an older book stored them.
    cells.run(cells.step(2), cells.solution(2))
    cells.run(cells.step(3), f"{cells.solution(3)}\ncheck_weight_update()")
    assert cells.steps()[1:3] == ["holds", "holds"]
    for key, stored in tab.evaluate("Object.entries(localStorage)"):
        if '"verdict"' in stored:
            entry = json.loads(stored)
            del entry["verdict"]["call"]
            tab.evaluate("([key, text]) => localStorage[key] = text", [key, json.dumps(entry)])
    assert Cells(tab).steps()[1:3] == ["holds", "open"]


def store(tab, work):
    """Leave in the browser only what an earlier release left, and come back to the page."""
    entries = {key.replace("|/|", "|/course/book/|"): one for key, one in work["storage"].items()}
    tab.evaluate("all => { localStorage.clear(); Object.assign(localStorage, all) }", entries)
    tab.evaluate("dispatchEvent(new Event('focus'))")


def test_an_earlier_releases_ticks_are_as_it_showed_them(tab, book):
    chinese = book.replace("/chapters", "/zh/chapters")
    labs = ["adaboost", "bagging", "stacking", "newton"]
    tab.goto(f"{book}/references.html")
    for edition, lab in [(book, "adaboost"), *((chinese, lab) for lab in labs)]:
        store(tab, first := saved("f3d0dd3", "solved", lab))
        cells = Cells(tab, f"{edition}/lab-{lab}.html")
        assert cells.steps() == first["steps"], lab
        for work in [work for work in SAVED if work["lab"] == lab]:
            store(tab, work)
            assert cells.steps() == work["steps"], (work["release"], lab, work["name"])


def test_steps_with_the_old_names_and_the_new_work_together(tab, book):
    cells = Cells(tab, f"{book}/lab-adaboost.html")
    store(tab, saved("f3d0dd3", "steps 1 to 3"))
    cells.run(cells.step(4), cells.solution(4))  # which calls the old step 2
    assert cells.steps() == ["holds"] * 4 + ["open"]

    store(tab, saved("4396f1b", "all but step 2"))
    cells.run(cells.step(2), cells.solution(2))
    cells.run(cells.step(4))  # the old loop, which calls the new step 2
    assert cells.steps() == ["holds"] * 4 + ["open"]

    # This download has its own last cells: one reads the model's `says_`, and one calls `tr`.
    file = saved("f3d0dd3", "solved")["download"].encode()
    chosen = {"name": "work.ipynb", "mimeType": "application/json", "buffer": file}
    tab.locator("#your-work input[type=file]").set_input_files(chosen)
    expect(tab.locator("#your-work")).to_contain_text("Cells and answers loaded: 7.")
    expect(cells.run(cells.holding("steps = ["))).to_contain_text("your own model. 20")
    expect(cells.run(cells.holding("labels = y"))).to_contain_text("your first α: [0.77]")
    assert cells.steps() == ["holds"] * 5

    # Ticks that were earned today follow the student into the other edition, and lapse there.
    switch(tab, "中文")
    cells = Cells(tab)
    assert cells.steps() == ["holds"] * 5
    cells.step(2).get_by_role("textbox").fill(cells.solution(2).replace(" / 2", ""))
    assert cells.steps() == ["holds", "open", "holds", "open", "holds"]
