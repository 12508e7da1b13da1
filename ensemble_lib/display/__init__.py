"""Put figures, tables and source code in front of a reader, in a notebook or in the web book."""

from ensemble_lib.base.html import Table
from ensemble_lib.display.comparison import compare
from ensemble_lib.display.plots import plot_style
from ensemble_lib.display.source import source
from ensemble_lib.display.widget import FigureWidget, boundary, show

__all__ = ["FigureWidget", "Table", "boundary", "compare", "plot_style", "show", "source"]
