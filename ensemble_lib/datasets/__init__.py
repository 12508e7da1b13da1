"""The melons, the shipped tables, generated data, and a table of your own."""

from ensemble_lib.datasets.dataset import Dataset
from ensemble_lib.datasets.generators import make_friedman, make_nested_spheres, make_waveform
from ensemble_lib.datasets.own_table import load_table
from ensemble_lib.datasets.shapes import make_circles, make_moons, make_three_classes, make_xor
from ensemble_lib.datasets.tables import TABLES, load_shipped, load_watermelon

__all__ = [
    "TABLES",
    "Dataset",
    "load_shipped",
    "load_table",
    "load_watermelon",
    "make_circles",
    "make_friedman",
    "make_moons",
    "make_nested_spheres",
    "make_three_classes",
    "make_waveform",
    "make_xor",
]
