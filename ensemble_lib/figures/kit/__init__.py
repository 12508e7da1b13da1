"""What a figure is made of: marks, panels, controls, and boundaries over points."""

from ensemble_lib.figures.kit.boundaries import Boundary
from ensemble_lib.figures.kit.controls import Choice, Preset, Slider, Toggle, size_slider
from ensemble_lib.figures.kit.factored import Factored
from ensemble_lib.figures.kit.figure import Figure
from ensemble_lib.figures.kit.marks import Band, Bars, Line, Mark, Points, Regions, Rule, Text
from ensemble_lib.figures.kit.palette import METHOD_COLORS, class_color, class_shape
from ensemble_lib.figures.kit.players import AlgorithmLine, Player, Step
from ensemble_lib.figures.kit.points import ANY_CLASSES, MELONS, TWO_CLASSES, PointSet
from ensemble_lib.figures.kit.scene import Axis, Panel, Scene, TablePanel

__all__ = [
    "ANY_CLASSES",
    "MELONS",
    "METHOD_COLORS",
    "TWO_CLASSES",
    "AlgorithmLine",
    "Axis",
    "Band",
    "Bars",
    "Boundary",
    "Choice",
    "Factored",
    "Figure",
    "Line",
    "Mark",
    "Panel",
    "Player",
    "PointSet",
    "Points",
    "Preset",
    "Regions",
    "Rule",
    "Scene",
    "Slider",
    "Step",
    "TablePanel",
    "Text",
    "Toggle",
    "class_color",
    "class_shape",
    "size_slider",
]
