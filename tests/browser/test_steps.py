"""A lab's step is ticked for the student's own function, and for nothing else."""

import json

from driving import Cells
from playwright.sync_api import expect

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
