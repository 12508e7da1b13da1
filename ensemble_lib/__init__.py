"""Ensemble learning in numpy: the library behind the book."""

from ensemble_lib.base.language import set_language
from ensemble_lib.base.words import tr, trc
from ensemble_lib.ensembles.adaboost import AdaBoostClassifier
from ensemble_lib.ensembles.bagging import BaggingClassifier, BaggingRegressor
from ensemble_lib.ensembles.calibration import CalibratedClassifierCV
from ensemble_lib.ensembles.forest import RandomForestClassifier, RandomForestRegressor
from ensemble_lib.ensembles.gradient_boosting import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from ensemble_lib.ensembles.newton_boosting import NewtonBoostingClassifier, NewtonBoostingRegressor
from ensemble_lib.ensembles.perturbation import FlippedOutputs, RandomSubspace
from ensemble_lib.ensembles.real_adaboost import RealAdaBoostClassifier
from ensemble_lib.ensembles.stacking import StackingClassifier, StackingRegressor
from ensemble_lib.ensembles.voting import VotingClassifier, VotingRegressor
from ensemble_lib.learners.linear import LinearRegression, LogisticRegression
from ensemble_lib.learners.naive_bayes import GaussianNB
from ensemble_lib.learners.neighbours import KNeighborsClassifier, KNeighborsRegressor
from ensemble_lib.learners.network import MLPClassifier, MLPRegressor
from ensemble_lib.learners.pruning import PrunedTreeClassifier, PrunedTreeRegressor
from ensemble_lib.learners.stump import DecisionStump
from ensemble_lib.learners.svm import LinearSVC
from ensemble_lib.learners.tree import DecisionTreeClassifier, DecisionTreeRegressor

__all__ = [
    "AdaBoostClassifier",
    "BaggingClassifier",
    "BaggingRegressor",
    "CalibratedClassifierCV",
    "DecisionStump",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "FlippedOutputs",
    "GaussianNB",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "LinearRegression",
    "LinearSVC",
    "LogisticRegression",
    "MLPClassifier",
    "MLPRegressor",
    "NewtonBoostingClassifier",
    "NewtonBoostingRegressor",
    "PrunedTreeClassifier",
    "PrunedTreeRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RandomSubspace",
    "RealAdaBoostClassifier",
    "StackingClassifier",
    "StackingRegressor",
    "VotingClassifier",
    "VotingRegressor",
    "set_language",
    "tr",
    "trc",
]
