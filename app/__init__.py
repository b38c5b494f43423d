"""Boundary Lab: classifiers that are small enough to read, with scikit-learn's names.

Each name is imported when it is first used, so `import boundarylab` costs almost nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from boundarylab.aliases import install as _install_aliases

_install_aliases()

_NAMES_BY_MODULE = {
    "charts": ["plot_confusion_matrix", "plot_histogram", "plot_roc_curve"],
    "core.activations": [
        "cross_entropy",
        "cross_entropy_gradient",
        "log_softmax",
        "sigmoid",
        "sigmoid_gradient",
        "softmax",
        "softmax_jacobian",
    ],
    "core.convergence": ["ConvergenceWarning"],
    "core.datasets": ["load_table", "make_dataset"],
    "core.encoding": ["DummyEncoder"],
    "core.equation": ["linear_equation"],
    "core.estimator": ["clone"],
    "core.features": ["FeatureMap", "PolynomialFeatures"],
    "core.folds": ["leave_one_out", "stratified_folds", "stratified_split"],
    "core.loaders": ["load_breast_cancer", "load_digits", "load_iris"],
    "core.metrics": ["accuracy_score", "confusion_matrix", "error_rate", "log_loss"],
    "core.models.logistic": ["LogisticRegression"],
    "core.models.neighbors": ["KNeighborsClassifier"],
    "core.models.network": ["MLPClassifier"],
    "core.models.svc": ["SVC", "NotSeparableError"],
    "core.models.tree": ["DecisionTreeClassifier"],
    "core.pipeline": ["Pipeline", "make_pipeline"],
    "core.precision": [
        "balanced_accuracy_score",
        "classification_report",
        "f1_score",
        "precision_score",
        "recall_score",
    ],
    "core.roc": ["auc", "precision_recall_curve", "roc_auc_score", "roc_curve"],
    "core.scaling": ["StandardScaler"],
    "core.scoring": ["make_scorer"],
    "core.search": ["GridSearchCV"],
    "core.selection": [
        "cross_val_predict",
        "cross_val_proba",
        "cross_val_score",
        "validation_path",
    ],
    "core.splitters": ["KFold", "LeaveOneOut", "StratifiedKFold", "train_test_split"],
    "core.table": ["TableError", "TableWarning", "read_table"],
    "core.validation": ["NotFittedError"],
    "plotting": ["plot", "plot_curves", "plot_points"],
    "widgets.catalog": ["widget"],
}
# Every public name, and the module within `boundarylab` that defines it.
MODULE_BY_NAME = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if TYPE_CHECKING:
    from boundarylab.charts import plot_confusion_matrix as plot_confusion_matrix
    from boundarylab.charts import plot_histogram as plot_histogram
    from boundarylab.charts import plot_roc_curve as plot_roc_curve
    from boundarylab.core.activations import cross_entropy as cross_entropy
    from boundarylab.core.activations import cross_entropy_gradient as cross_entropy_gradient
    from boundarylab.core.activations import log_softmax as log_softmax
    from boundarylab.core.activations import sigmoid as sigmoid
    from boundarylab.core.activations import sigmoid_gradient as sigmoid_gradient
    from boundarylab.core.activations import softmax as softmax
    from boundarylab.core.activations import softmax_jacobian as softmax_jacobian
    from boundarylab.core.convergence import ConvergenceWarning as ConvergenceWarning
    from boundarylab.core.datasets import load_table as load_table
    from boundarylab.core.datasets import make_dataset as make_dataset
    from boundarylab.core.encoding import DummyEncoder as DummyEncoder
    from boundarylab.core.equation import linear_equation as linear_equation
    from boundarylab.core.estimator import clone as clone
    from boundarylab.core.features import FeatureMap as FeatureMap
    from boundarylab.core.features import PolynomialFeatures as PolynomialFeatures
    from boundarylab.core.folds import leave_one_out as leave_one_out
    from boundarylab.core.folds import stratified_folds as stratified_folds
    from boundarylab.core.folds import stratified_split as stratified_split
    from boundarylab.core.loaders import load_breast_cancer as load_breast_cancer
    from boundarylab.core.loaders import load_digits as load_digits
    from boundarylab.core.loaders import load_iris as load_iris
    from boundarylab.core.metrics import accuracy_score as accuracy_score
    from boundarylab.core.metrics import confusion_matrix as confusion_matrix
    from boundarylab.core.metrics import error_rate as error_rate
    from boundarylab.core.metrics import log_loss as log_loss
    from boundarylab.core.models.logistic import LogisticRegression as LogisticRegression
    from boundarylab.core.models.neighbors import KNeighborsClassifier as KNeighborsClassifier
    from boundarylab.core.models.network import MLPClassifier as MLPClassifier
    from boundarylab.core.models.svc import SVC as SVC
    from boundarylab.core.models.svc import NotSeparableError as NotSeparableError
    from boundarylab.core.models.tree import DecisionTreeClassifier as DecisionTreeClassifier
    from boundarylab.core.pipeline import Pipeline as Pipeline
    from boundarylab.core.pipeline import make_pipeline as make_pipeline
    from boundarylab.core.precision import balanced_accuracy_score as balanced_accuracy_score
    from boundarylab.core.precision import classification_report as classification_report
    from boundarylab.core.precision import f1_score as f1_score
    from boundarylab.core.precision import precision_score as precision_score
    from boundarylab.core.precision import recall_score as recall_score
    from boundarylab.core.roc import auc as auc
    from boundarylab.core.roc import precision_recall_curve as precision_recall_curve
    from boundarylab.core.roc import roc_auc_score as roc_auc_score
    from boundarylab.core.roc import roc_curve as roc_curve
    from boundarylab.core.scaling import StandardScaler as StandardScaler
    from boundarylab.core.scoring import make_scorer as make_scorer
    from boundarylab.core.search import GridSearchCV as GridSearchCV
    from boundarylab.core.selection import cross_val_predict as cross_val_predict
    from boundarylab.core.selection import cross_val_proba as cross_val_proba
    from boundarylab.core.selection import cross_val_score as cross_val_score
    from boundarylab.core.selection import validation_path as validation_path
    from boundarylab.core.splitters import KFold as KFold
    from boundarylab.core.splitters import LeaveOneOut as LeaveOneOut
    from boundarylab.core.splitters import StratifiedKFold as StratifiedKFold
    from boundarylab.core.splitters import train_test_split as train_test_split
    from boundarylab.core.table import TableError as TableError
    from boundarylab.core.table import TableWarning as TableWarning
    from boundarylab.core.table import read_table as read_table
    from boundarylab.core.validation import NotFittedError as NotFittedError
    from boundarylab.plotting import plot as plot
    from boundarylab.plotting import plot_curves as plot_curves
    from boundarylab.plotting import plot_points as plot_points
    from boundarylab.widgets.catalog import widget as widget
else:
    # `widget` needs Panel, which a code cell lacks, so `import *` leaves it out.
    __all__ = [name for name in MODULE_BY_NAME if name != "widget"]

    def __getattr__(name: str) -> object:
        if name not in MODULE_BY_NAME:
            raise AttributeError(f"module 'boundarylab' has no attribute {name!r}")
        return getattr(import_module(f"boundarylab.{MODULE_BY_NAME[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *MODULE_BY_NAME})
