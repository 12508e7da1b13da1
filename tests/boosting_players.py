"""What the tests of the two boosting players share."""

import random
import re
from pathlib import Path

from ensemble_lib.figures.kit.formulas import as_text, parsed

ROOT = Path(__file__).parents[1]


def scenes(player, data):
    return [player.draw(data, step=k) for k in range(1, player.draw(data).count + 1)]


def numbers(text):
    """The numbers that a reader sees, with their signs, but not subscripts or powers."""
    shown = as_text(parsed(text)).replace("− ", "−").replace("−", "-")
    return [float(one) for one in re.findall(r"-?[0-9]+(?:\.[0-9]+)?", shown)]


def edited(points, seed):
    """Some points are removed, and others added on a coarse grid, where values tie."""
    rng = random.Random(seed)
    rows = rng.sample(points.rows, rng.randrange(2, 12))
    for j in range(18, 20 + rng.randrange(15)):
        place = rng.randrange(2, 9) / 10, rng.randrange(6) / 10
        rows.append((*place, j % len(points.classes), j))
    return points.with_rows(rows)


def linked_steps(player, chapter):
    """Where the chapter's links to the player lead, in order: (round, line)."""
    [page] = ROOT.glob(f"chapters/{chapter}-*.ipynb")
    steps = re.findall(rf"#figure={player.name}&step=(\d+)", page.read_text("utf-8"))
    return [(s.readout["Round"], s.line.number) for s in (player.draw(step=int(k)) for k in steps)]
