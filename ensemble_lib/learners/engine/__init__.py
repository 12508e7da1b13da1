"""The tree engine: it grows the trees of `learners/recursion.py`, but many at a time.

The rest of the library uses only these names. `Columns` ranks a table once, `Grower` grows trees
on it towards `Classes` or `Values`, each tree is a `Nodes`, and `walk` takes rows down them. `Bins`
holds a table for histogram boosting.
"""

from ensemble_lib.learners.engine.bins import Bins, binned
from ensemble_lib.learners.engine.columns import Columns, Encoding
from ensemble_lib.learners.engine.growth import Grower, draw_attributes
from ensemble_lib.learners.engine.nodes import LEAF, Nodes, walk
from ensemble_lib.learners.engine.targets import Classes, Target, Values

__all__ = [
    "LEAF",
    "Bins",
    "Classes",
    "Columns",
    "Encoding",
    "Grower",
    "Nodes",
    "Target",
    "Values",
    "binned",
    "draw_attributes",
    "walk",
]
