"""The book's colours: mid tones, so that one set serves on a light page and on a dark one."""

COLORS = {
    "orange": "#dd6a1f",
    "green": "#12996f",
    "blue": "#3b86d6",
    "purple": "#a569d0",
    "gold": "#b8900f",
    "pink": "#d9609f",
    "teal": "#17a2b8",
    "brown": "#a07550",
    "olive": "#7f9a2b",
    "red": "#e0454a",
    "grey": "#87909a",
    "ink": "currentColor",  # whatever the page's text is
}
METHOD_COLORS = {"AdaBoost": "purple", "Bagging": "blue", "Random forest": "gold"}
SHAPES = ("triangle", "circle", "square", "diamond", "wedge", "plus", "cross")


def class_color(code: int) -> str:
    """A class's colour. Of two classes, −1 (unripe) is orange and +1 (ripe) is green."""
    return list(COLORS)[code % 10]


def class_shape(code: int) -> str:
    """A class's shape, so that colour is never the only difference."""
    return SHAPES[code % len(SHAPES)]
