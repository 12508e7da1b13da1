"""Checks of the labs' steps, and the choice of the model that ends a lab.

Labels are +1 and −1 throughout. A function that takes a `slip` makes that one mistake on purpose,
so that a check can recognise it in a student's results.
"""

from ensemble_lib.checks.labs.adaboost import check_lab_boost, check_lab_stages
from ensemble_lib.checks.labs.bagging import (
    check_lab_members,
    check_lab_oob_error,
    check_lab_samples,
    check_lab_unseen,
    check_lab_vote,
)
from ensemble_lib.checks.labs.stacking import (
    LibraryStack,
    check_lab_out_of_fold,
    check_lab_outputs,
    check_lab_predict,
    check_lab_stack,
    check_lab_weights,
)
from ensemble_lib.checks.labs.steps import yours_or_library

__all__ = [
    "LibraryStack",
    "check_lab_boost",
    "check_lab_members",
    "check_lab_oob_error",
    "check_lab_out_of_fold",
    "check_lab_outputs",
    "check_lab_predict",
    "check_lab_samples",
    "check_lab_stack",
    "check_lab_stages",
    "check_lab_unseen",
    "check_lab_vote",
    "check_lab_weights",
    "yours_or_library",
]
