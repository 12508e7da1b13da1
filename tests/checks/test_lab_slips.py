"""Each lab as a beginner writes it, with one slip at a time. The hint must name that slip."""

import inspect
import linecache
import math
import re
from functools import cache

import nbformat
import pytest

from ensemble_lib.base.shipped import shipped_root

LABS = ["adaboost", "bagging", "stacking", "newton"]
#: Right answers in plain loops. The other way to write each step is the lab's own solution.
PLAIN = {
    "my_error": """
def my_error(D, f, h):
    total = 0
    for i in range(len(D)):
        if h[i] != f[i]:
            total += float(D[i])
    return total
""",
    "my_learner_weight": """
def my_learner_weight(error):
    return 0.5 * math.log((1 - error) / error)
""",
    "my_update": """
def my_update(D, f, h, alpha):
    new = []
    for i in range(len(D)):
        new.append(D[i] * math.exp(-alpha * f[i] * h[i]))
    return [one / sum(new) for one in new]
""",
    "my_stages": """
def my_stages(alphas, answers):
    score, rows = np.zeros(answers.shape[1]), []
    for t in range(len(alphas)):
        score += alphas[t] * answers[t]
        rows.append([1 if one >= 0 else -1 for one in score])
    return rows
""",
    "my_samples": """
def my_samples(m, T, rng):
    samples = []
    for t in range(T):
        samples.append([rng.integers(0, m) for _ in range(m)])
    return samples
""",
    "my_members": """
def my_members(X, y, samples):
    trees = []
    for rows in samples:
        tree = DecisionTreeClassifier()
        trees.append(tree.fit(X[rows], y[rows]))
    return trees
""",
    "my_vote": """
def my_vote(answers):
    T, votes = len(answers), []
    for column in answers.T:
        ayes = list(column).count(1)
        votes.append(1 if ayes >= T / 2 else -1)
    return votes
""",
    "my_unseen": """
def my_unseen(samples):
    table, m = [], len(samples[0])
    for rows in samples:
        table.append([j not in rows for j in range(m)])
    return table
""",
    "my_oob_error": """
def my_oob_error(answers, unseen, y):
    wrong, judged = 0, 0
    for j in range(len(y)):
        votes = answers[unseen[:, j], j]
        if len(votes) > 0:
            judged += 1
            wrong += my_vote(votes[:, None])[0] != y[j]
    return wrong / judged
""",
    "my_outputs": """
def my_outputs(members, X):
    columns = []
    for member in members:
        columns.append(member.predict_proba(X)[:, 1])
    return np.array(columns).T
""",
    "my_weights": """
def my_weights(Z, y):
    A = np.array([[1, *row] for row in Z])
    return list(np.linalg.inv(A.T @ A) @ A.T @ (y == 1))
""",
    "my_derivatives": """
def my_derivatives(y, F):
    p = np.array([1 / (1 + math.exp(-score)) for score in F])
    return p - y, p * (1 - p)
""",
    "my_value": """
def my_value(G, H, lam):
    return -float(G) / float(H + lam)
""",
    "my_cut": """
def my_cut(X, g, h, lam):
    most, best = 0, (0, np.inf)
    for column in range(X.shape[1]):
        values = sorted(set(X[:, column]))
        for i in range(len(values) - 1):
            threshold = (values[i] + values[i + 1]) / 2
            left = X[:, column] <= threshold
            G_L, H_L = sum(g[left]), sum(h[left])
            gain = my_gain(G_L, H_L, sum(g) - G_L, sum(h) - H_L, lam)
            if gain > most:
                most = gain
                best = column, threshold
    return best
""",
}
IN_LOOP = ("\n    return", "\n        return")
ONES = ("np.full(len(y), 1 / len(y))", "np.ones(len(y))")

#: For a lab, a step and whether it is written plainly: what is replaced, by what, and the hint.
SLIPS = {
    ("adaboost", 1, False): [
        (".sum()", "", "Add them up"),
        (".sum()", ".summ()", "misspelling of sum"),
        ("h != f", "h != y", "reads y"),
        ("return D", "D", "`return` missing"),
    ],
    ("adaboost", 1, True): [
        (*IN_LOOP, "return at line 7 is inside a loop"),
        ("\n    return", "\n            return", "inside a loop"),
        ("+=", "=", "with +="),
        ("range(", "range(1, ", "first row"),
        ("len(D)", "len(D) - 1", "last row"),
        ("h[i] != f[i]", "h != f", "one value"),
    ],
    ("adaboost", 2, False): [
        ("np.log((1 - error) / error)", "np.log(1 - error) / error", "inside")
    ],
    ("adaboost", 2, True): [("0.5 * math.log(", "np.log(2)(", "write *")],
    ("adaboost", 3, False): [
        (" / shifted.sum()", "", "Divide by the sum"),
        ("shifted.sum()", "D.sum()", "sum of the new weights"),
        ("np.exp(", "np.e ^ (", "not a power"),
        ("np.exp(", "math.exp(", "those of np"),
        ("alpha * f", "f", "α is missing"),
    ],
    ("adaboost", 3, True): [(*IN_LOOP, "inside a loop")],
    ("adaboost", 4, False): [
        (*IN_LOOP, "inside a loop"),
        (*ONES, "must sum to 1"),
        ("1 / len(y)", "1 / 17", "must sum to 1"),
        ("1 / len(y)", "1 / T", "must sum to 1"),
        ("len(y)", "17", "17 rows"),
        ("my_error(D, y, h)", "my_error(y, h, D)", "come first"),
        ("my_update(D, y, h, alpha)", "my_update(D, y, stump, alpha)", "predict(X)"),
        (", sample_weight=D", "", "never see the sample weights"),
        ("D = my_update", "my_update", "same D"),
        ("        stump =", "        D = np.full(len(y), 1 / len(y))\n        stump =", "same D"),
        ("alphas.append(alpha)", "alphas.append(1 / (1 + np.exp(2 * alpha)))", "errors ε"),
        ("        alphas.append", "    alphas.append", "both appends inside"),
        ("range(T)", "range(1, T)", "run T times"),
        ("return stumps, alphas", "return alphas, stumps", "stumps first"),
    ],
    ("adaboost", 5, False): [
        ("alphas[:, None] * ", "", "by its weight"),
        ("alphas[:, None]", "alphas", "alphas[:, None]"),
        (">=", ">", "exactly 0"),
        ("axis=0)", "axis=0).astype(int)", "integers"),
        ("np.where(scores >= 0, 1, -1)", "scores >= 0", "The labels are +1 and −1"),
        ("np.where(scores >= 0, 1, -1)", "1 if scores >= 0 else -1", "np.where"),
    ],
    ("adaboost", 5, True): [
        (*IN_LOOP, "inside a loop"),
        ("+=", "=", "rounds before it"),
        ("np.zeros(answers.shape[1])", "np.zeros_like(answers[0])", "integers"),
    ],
    ("bagging", 1, False): [
        ("integers(m,", "integers(0, m - 1,", "last row"),
        ("integers(m,", "integers(1, m,", "Row 0"),
        ("integers(m,", "integers(m + 1,", "no row m"),
        ("(T, m)", "m", "a row for each sample"),
    ],
    ("bagging", 1, True): [(*IN_LOOP, "inside a loop")],
    ("bagging", 2, False): [
        ("y[rows]", "y", "no longer match"),
        ("().fit(X[rows], y[rows])", "(max_features=1).fit(X, y)", "all of the rows"),
        ("DecisionTreeClassifier()", "tree", "reads tree"),
    ],
    ("bagging", 2, True): [
        (*IN_LOOP, "inside a loop"),
        (
            "for rows in samples:\n        tree = DecisionTreeClassifier()",
            "tree = DecisionTreeClassifier()\n    for rows in samples:",
            "one tree",
        ),
        ("        trees.append", "    trees.append", "append inside"),
        ("tree.fit(X[rows], y[rows])", "tree.fit(X[rows], y[rows]).predict(X)", "list of trees"),
    ],
    ("bagging", 3, False): [
        (">=", ">", "tie goes to −1"),
        (">= 0", ">= len(answers) / 2", "and not 1 and 0"),
        (">= 0", "> len(answers) / 2", "tie has the sum 0"),
        ("1, -1)", "1, 0)", "The labels are +1 and −1"),
        ("axis=0", "", "whole table"),
    ],
    ("bagging", 3, True): [
        (*IN_LOOP, "inside a loop"),
        (">=", ">", "tie goes to −1"),
        ("T / 2", "T // 2", "rounds down"),
        ("len(answers)", "len(answers[0])", "counts the points"),
    ],
    ("bagging", 4, False): [("~", "", "are in the sample"), ("shape[1]", "shape[0]", "columns")],
    ("bagging", 4, True): [(*IN_LOOP, "inside a loop")],
    ("bagging", 5, False): [
        (">=", ">", "tie"),
        ("voted[covered] != y[covered]", "voted != y", "leave them out"),
        ("answers * unseen", "answers * ~unseen", "trees that saw a row"),
        ("np.mean", "np.sum", "number of wrong rows"),
    ],
    ("bagging", 5, True): [
        (*IN_LOOP, "inside a loop"),
        ("/ judged", "/ len(y)", "all m rows"),
        ("len(votes) > 0", "len(votes) >= 0", "leave them out"),
    ],
    ("stacking", 1, False): [("[:, 1]", "[:, 0]", "column 1"), ("[:, 1]", "[1]", "second row")],
    ("stacking", 1, True): [(*IN_LOOP, "inside a loop"), (".T", "", "swapped")],
    ("stacking", 2, False): [
        (*IN_LOOP, "inside a loop"),
        ("X[~held], y[~held]", "X, y", "rows that they were fitted on"),
        ("np.unique(fold)", "range(1, max(fold) + 1)", "Fold 0"),
        ("np.unique(fold)", "range(max(fold))", "last fold"),
        ("len(learners)))", "len(learners)), int)", "integers"),
        ("members = fit_all", "fit_all", "reads members"),
    ],
    ("stacking", 3, False): [
        ("np.where(y == 1, 1.0, 0.0)", "y", "Use 1 and 0"),
        ("[0]", "", "take [0]"),
    ],
    ("stacking", 4, False): [
        ("fit_all(learners, X, y)", "learners", "not fitted"),
        ("fit_all(learners, X, y)", "members", "reads members"),
        ("fit_all(learners, X, y), weights", "weights, fit_all(learners, X, y)", "members first"),
    ],
    ("stacking", 5, False): [
        (">=", ">", "exactly 0.5"),
        ("0.5", "0", "the threshold is 0.5"),
        ("weights[1:]", "weights", "weights[1:]"),
        ("1, -1)", "1, 0)", "The labels are +1 and −1"),
    ],
    ("newton", 1, False): [
        ("p - y", "y - p", "pseudo-residual"),
        ("(1 + np.exp(-F))", "1 + np.exp(-F)", "brackets"),
        ("p * (", "p(", "write *"),
    ],
    ("newton", 2, False): [("-G", "G", "minus sign")],
    ("newton", 3, False): [
        (" - whole", "", "before the split"),
        ("**", "*", "doubles"),
        ("(G_L + G_R) ** 2", "(G_L**2 + G_R**2)", "square their sum"),
        ("**", "^", "not a power"),
    ],
    ("newton", 4, False): [
        ("(values[:-1] + values[1:]) / 2", "values[:-1]", "midpoint"),
        (*IN_LOOP, "inside a loop"),
        ("X.shape[1]", "1", "first column"),
        ("gain > most", "gain >= most", "keep the first"),
        ("np.inf), 0", "np.inf), -np.inf", "no gain is above 0"),
        ("(0, np.inf), 0", "None, -np.inf", "no gain is above 0"),
        ("best, most = (0, np.inf), 0", "most = 0", "no gain is above 0"),
        ("(0, np.inf), 0", "(None, None), 0", "no gain is above 0"),
        ("(0, np.inf), 0", "None, 0", "no gain is above 0"),
        ("g[left].sum()", "g[left]", "one number"),
        ("h[left].sum(), g[~left].sum()", "g[~left].sum(), h[left].sum()", "in order"),
    ],
    ("newton", 4, True): [
        ("                most = gain\n", "", "Keep the best gain"),
        ("        values =", "        most = 0\n        values =", "last column"),
    ],
    ("newton", 5, False): [
        (*IN_LOOP, "inside a loop"),
        ("F +=", "F =", "only the last stump"),
        ("rate * ", "", "rate is not used"),
        ("w_R = rate * ", "w_R = ", "right leaf's value must"),
        ("w_L = rate * ", "w_L = ", "left leaf's value must"),
        ("left, w_L, w_R)", "left, w_L, w_R) / rate", "added to F must be multiplied"),
        ("threshold, w_L, w_R", "threshold, w_L / rate, w_R / rate", "stored values must be"),
        ("F += ", "F += rate * ", "twice"),
        ("F +=", "F -=", "subtracted"),
        ("left, w_L, w_R", "left, w_R, w_L", "other leaf"),
        ("threshold, w_L, w_R", "threshold, w_R, w_L", "changed places"),
        ("np.zeros(len(y))", "np.zeros_like(y)", "integers"),
        ("np.zeros(len(y))", "np.full(len(y), 0.5)", "Start them at 0"),
        ("        g, h =", "        F = np.zeros(len(y))\n        g, h =", "Start F before"),
        ("my_derivatives(y, F)", "my_derivatives(F, y)", "come first"),
        ("h[left].sum()", "h[left]", "one number"),
    ],
}


@cache
def cells_of(lab):
    return nbformat.read(shipped_root() / "chapters" / f"lab-{lab}.ipynb", 4).cells


def parts_of(lab):
    """The code that comes before the steps, and each step's solution."""
    cells = cells_of(lab)
    steps = [n for n, cell in enumerate(cells) if "step" in cell.metadata.get("tags", [])]
    start = "\n".join(cell.source for cell in cells[: steps[0]] if cell.cell_type == "code")
    return start, [re.search(r"```python\n(.*?)```", cells[n + 1].source, re.S)[1] for n in steps]


def written(lab, plainly, changes):
    """The lab's names and its steps' calls, after `changes`: a step's number to (old, new)."""
    start, solutions = parts_of(lab)
    names, calls = {"__name__": "__main__", "math": math}, []
    exec(start, names)
    for number, solution in enumerate(solutions, start=1):
        imports, code, call = solution.strip().split("\n\n\n")
        code = PLAIN.get(re.search(r"def (\w+)", code)[1], code) if plainly else code
        old, new = changes.get(number, ("", ""))
        assert old in code
        code, file = code.replace(old, new), f"<step {number}>"
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        exec(imports, names)
        exec(compile(code, file, "exec"), names)
        calls.append(call)
    return names, calls


def verdict_on(lab, step, plainly, changes):
    names, calls = written(lab, plainly, changes)
    return eval(calls[step - 1], names)


@pytest.mark.parametrize("lab", LABS)
def test_plain_loops_hold(lab):
    names, calls = written(lab, True, {})
    for call in calls:
        verdict = eval(call, names)
        assert verdict and verdict.calls == (call,), verdict


@pytest.mark.parametrize("lab", LABS)
def test_a_verdict_names_the_arguments_as_the_step_does(lab):
    names, calls = written(lab, False, {})
    for call in calls:
        check, function = (names[name] for name in re.findall(r"\w+", call))
        said, arguments = repr(check(lambda *_: None)), inspect.signature(function).parameters
        assert f"({', '.join(arguments)})" in said
        assert all(f" {name} = " in said for name in arguments)


@pytest.mark.parametrize(
    ("lab", "step", "plainly", "old", "new", "hint"),
    [(*where, *slip) for where, slips in SLIPS.items() for slip in slips],
)
def test_a_slip_is_named(lab, step, plainly, old, new, hint):
    verdict = verdict_on(lab, step, plainly, {step: (old, new)})
    assert verdict.outcome == "fails" and hint in verdict.hint, verdict


@pytest.mark.parametrize("plainly", [False, True])
def test_weights_of_one_blame_neither_the_stump_nor_the_logarithm(plainly):
    verdict = verdict_on("adaboost", 4, plainly, {4: ONES})
    assert "must sum to 1" in verdict.hint and "at line" not in repr(verdict)


@pytest.mark.parametrize(
    ("lab", "step", "slips", "culprit"),
    [
        ("adaboost", 4, {1: ("float(D[i])", "1 / len(D)")}, "my_error"),
        ("adaboost", 4, {3: (" / sum(new)", "")}, "my_update"),
        ("bagging", 5, {3: (">=", ">")}, "my_vote"),
        ("stacking", 4, {2: ("X[~held], y[~held]", "X, y")}, "my_out_of_fold"),
        ("stacking", 5, {1: ("[:, 1]", "[:, 0]")}, "my_outputs"),
        ("newton", 4, {3: ("**", "^")}, "my_gain"),
        ("newton", 5, {2: ("-float", "float")}, "my_value"),
    ],
)
def test_a_right_step_is_not_blamed_for_an_earlier_one(lab, step, slips, culprit):
    assert f"uses {culprit}, which fails" in verdict_on(lab, step, True, slips).hint


@pytest.mark.parametrize("lab", LABS)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # the perfect stump's α is meant to be inf
def test_plain_loops_do_all_that_the_rest_of_the_lab_suggests(lab, capsys):
    names, _ = written(lab, True, {})
    cells = cells_of(lab)
    last = max(n for n, cell in enumerate(cells) if "step" in cell.metadata.get("tags", []))
    for cell in cells[last + 2 :]:
        if cell.cell_type == "markdown":
            codes = re.findall(r"```python\n(.*?)```", cell.source, re.S)
        elif found := re.search(
            r"(?:(?<=max_features=)2|(?<== )[^=\n]*)(?=\)?  # change this to (.*))", cell.source
        ):
            values = found[1].split(", and then to ")
            codes = [found.re.sub(value, cell.source, count=1) for value in values]
        else:
            codes = [cell.source]
        for code in codes:
            exec(code.replace("\nboundary(", "\n("), names)
    said = capsys.readouterr().out
    assert "your own model" in said and "finish" not in said and "nan" not in said


@pytest.mark.parametrize("places", ["1, len(values) - 1", "len(values) - 2"])
def test_a_threshold_that_is_never_tried_fails_and_is_not_taken_for_a_tie(places):
    verdict = verdict_on("newton", 4, True, {4: ("len(values) - 1", places)})
    assert verdict.outcome == "fails" and "equal gains" not in verdict.hint
