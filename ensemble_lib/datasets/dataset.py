"""A table with its target."""

from dataclasses import dataclass, field, replace

from ensemble_lib.base.arrays import Array
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.html import Table, plain
from ensemble_lib.base.inputs import as_table
from ensemble_lib.base.words import tr, trc

ROWS_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows `X`, their labels or values `y`, and the columns' names. An empty cell is NaN."""

    X: Array
    y: Array
    feature_names: list[str]
    target_name: str = "y"
    notes: tuple[str, ...] = ()  #: what was decided while the table was read
    #: Columns that name or number the rows, which `compare` can use for its `groups` or `time`.
    set_aside: dict[str, Array] = field(default_factory=dict)

    def select(self, *names: str) -> "Dataset":
        """The same rows, with only the named columns."""
        for name in names:
            if name not in self.feature_names:
                raise InputError(
                    "There is no column {!r}. There are: {}.", name, self.feature_names
                )
        X = as_table(self.X[:, [self.feature_names.index(name) for name in names]])
        return replace(self, X=X, feature_names=list(names))

    def __repr__(self) -> str:
        return "\n".join([repr(self._preview()), *self.notes])

    def _repr_html_(self) -> str:
        return self._preview()._repr_html_() + "".join(f"<p>{plain(n)}</p>" for n in self.notes)

    def _preview(self) -> Table:
        m, d = self.X.shape
        shown = m if m <= ROWS_SHOWN else 5
        rows = [[i + 1, *map(_cell, self.X[i]), _cell(self.y[i])] for i in range(shown)]
        caption = (
            tr("{:,} rows, {} attributes", m, d)
            if shown == m
            else tr("{:,} rows, {} attributes; the first {}:", m, d, shown)
        )
        return Table(
            [trc("a table's column of row numbers", "row"), *self.feature_names, self.target_name],
            rows,
            caption,
        )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:.10g}"
    return str(value)
