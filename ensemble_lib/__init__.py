"""Ensemble learning in numpy: the library behind the book."""

from ensemble_lib.ensembles.adaboost import AdaBoostClassifier
from ensemble_lib.ensembles.bagging import BaggingClassifier, BaggingRegressor
from ensemble_lib.ensembles.forest import RandomForestClassifier, RandomForestRegressor
from ensemble_lib.learners.neighbours import KNeighborsClassifier, KNeighborsRegressor
from ensemble_lib.learners.stump import DecisionStump
from ensemble_lib.learners.tree import DecisionTreeClassifier, DecisionTreeRegressor

__all__ = [
    "AdaBoostClassifier",
    "BaggingClassifier",
    "BaggingRegressor",
    "DecisionStump",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
]
