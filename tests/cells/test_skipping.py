"""The watch on skippable cells, which rides on nbval's run, can fail."""

from types import SimpleNamespace

import numpy as np
import pytest
from IPython.core.events import EventManager, available_events
from skipping import Watch

MADE = """import numpy as np
from ensemble_lib import DecisionStump
x, rng, model = np.zeros(2), np.random.default_rng(0), DecisionStump()"""


def watch_of(code):
    shell = SimpleNamespace(user_ns={}, events=EventManager(None, available_events))
    watch = Watch(shell, [MADE, code], [code])
    with np.printoptions():
        for source in (MADE, code):
            shell.events.trigger("pre_run_cell", SimpleNamespace(raw_cell=source))
            exec(source, shell.user_ns)
            shell.events.trigger("post_run_cell", None)
    return watch


@pytest.mark.parametrize(
    "code",
    [
        *("x.T[0] = 1", "z = rng.random()", "model.fit([[0], [1]], [0, 1])", "del x"),
        *("np.random.rand()", "np.set_printoptions(precision=1)", "globals()['x'] = 1"),
    ],
)
def test_a_cell_that_changes_more_than_its_names_is_found(code):
    assert watch_of(code).faulty == [code]


def test_a_cell_that_only_binds_names_passes():
    watch_of("x = x + 1").check()
