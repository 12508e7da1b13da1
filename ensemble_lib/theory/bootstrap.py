"""How much of the data a bootstrap sample holds."""

from ensemble_lib.base.inputs import check_count


def in_bag_share(m: int) -> float:
    """The chance that a given row is among m draws from m rows. It falls towards 1 − 1/e."""
    return 1 - (1 - 1 / check_count("m", m)) ** m


def expected_coverage(m: int, n_members: int) -> float:
    """The chance that at least one of the members never saw a given row."""
    return 1 - in_bag_share(m) ** check_count("n_members", n_members)
