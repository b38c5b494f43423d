"""What does here the job of a name from scikit-learn, Matplotlib or pandas."""

import boundarylab
from boundarylab.core.spelling import did_you_mean

AVAILABLE = "A cell has NumPy, boundarylab and the standard library, and cannot install more."

_PLOTS = (
    "Draw with `plot`, `plot_points`, `plot_curves`, `plot_histogram`, `plot_confusion_matrix` "
    "and `plot_roc_curve`, from `boundarylab`."
)
_TABLES = "Tables come from `read_table` and `load_table`, in `boundarylab`."
_NETWORKS = "For a small neural network, write `from boundarylab import MLPClassifier`."
# The packages that a course teaches, and where to turn instead.
PACKAGES = {
    "sklearn": "`boundarylab` is a smaller library that has its commonest names.",
    "scipy": "Try `numpy.linalg`, or `sigmoid` and `softmax` from `boundarylab`.",
    **dict.fromkeys(("pandas", "polars"), _TABLES),
    **dict.fromkeys(("matplotlib", "pylab", "seaborn", "plotly"), _PLOTS),
    **dict.fromkeys(("torch", "tensorflow", "keras", "jax"), _NETWORKS),
    **dict.fromkeys(("panel", "bokeh", "param"), f"Widgets run on the page. {_PLOTS}"),
}

# Our call for a job, and the names that other packages have for it.
CALLS = {
    "plot_points(X, y)": "scatter scatterplot pairplot",
    'plot_curves(x, {"name": values})': "plot lineplot line step semilogx semilogy loglog",
    "plot_histogram(values)": "hist histplot histogram distplot displot kdeplot countplot",
    "plot_confusion_matrix(y_true, y_pred)": "ConfusionMatrixDisplay heatmap matshow",
    "plot_roc_curve(y_true, y_score)": "RocCurveDisplay",
    "plot(model, X, y)": "DecisionBoundaryDisplay contour contourf pcolormesh",
    'read_table("heart.csv")': "read_csv read_excel read_table",
    'load_table("penguins")': "load_dataset load_wine fetch_openml",
    'make_dataset("moons", 100)': "make_moons",
    'make_dataset("ring", 100)': "make_circles",
    'make_dataset("blobs", 100)': "make_blobs make_classification",
    "confusion_matrix(y_true, y_pred)": "crosstab",
    "sigmoid(z)": "expit",
    "softmax(z)": "softmax",
}
_HOW_TO_GO_ON = {
    "read_table": 'Then `table["age"]` is a column, and `X, y = table.xy(["age", "sex"], "ill")`.',
    "load_table": "Then `X, y = table.xy(features, label)`.",
    "make_dataset": "The result has `.X` and `.y`. The points are not scikit-learn's.",
}
_REMARKS = {
    "A plot shows itself, with its legend, so leave out {}.": (
        "show figure subplots subplot legend grid tight_layout colorbar close style rcParams set "
        "set_theme set_style"
    ),
    "In place of {}, give the plot `title=`, `xlabel=` or `ylabel=`.": "title xlabel ylabel",
    "In place of {}, use `table.xy(features, label)`, which makes 0/1 columns of text.": (
        "get_dummies OneHotEncoder OrdinalEncoder ColumnTransformer make_column_transformer"
    ),
    "Labels can be text, so there is no need for {}.": "LabelEncoder",
    "In place of {}, keep numbers in NumPy arrays.": "DataFrame Series",
    "There is no {}: `table.xy(features, label)` leaves out rows with gaps.": "SimpleImputer",
    "There is no {}: `boundarylab` only classifies.": (
        "LinearRegression Ridge Lasso SVR DecisionTreeRegressor RandomForestRegressor "
        "KNeighborsRegressor MLPRegressor KMeans mean_squared_error mean_absolute_error r2_score"
    ),
}
# What is nearest in purpose, where spelling would not find it.
NEAREST = {
    "DecisionTreeClassifier": (
        "RandomForestClassifier ExtraTreesClassifier GradientBoostingClassifier "
        "HistGradientBoostingClassifier AdaBoostClassifier BaggingClassifier"
    ),
    "LogisticRegression": ("SGDClassifier Perceptron RidgeClassifier MultinomialNB BernoulliNB"),
    "SVC": "LinearSVC NuSVC",
    "StandardScaler": "MinMaxScaler RobustScaler MaxAbsScaler Normalizer scale",
    "GridSearchCV": "RandomizedSearchCV validation_curve",
    "cross_val_score": "cross_validate learning_curve",
    "train_test_split": "ShuffleSplit StratifiedShuffleSplit",
}


def instead_of(names: dict[str, str]) -> list[str]:
    """Sentences on what to write for other packages' names, given as {"plt.hist": "hist"}."""
    shared: dict[str, list[str]] = {}
    for written, name in names.items():
        shared.setdefault(_sentence(name) or "Nothing here does the job of {}.", []).append(written)
    return [sentence.replace("{}", _listed(written), 1) for sentence, written in shared.items()]


def lacking(name: str) -> str:
    """That `boundarylab` has no such name, and what it has that is nearest."""
    if sentence := _sentence(name):
        return sentence.replace("{}", f"`{name}`", 1)
    if nearest := _key_of(name, NEAREST):
        return f"`boundarylab` has no `{name}`. The nearest is `{nearest}`."
    advice = did_you_mean(name, boundarylab.__all__) or " `dir(boundarylab)` lists its names."
    return f"`boundarylab` has no `{name}`.{advice}"


def _sentence(name: str) -> str:
    if call := _key_of(name, CALLS):
        ours = call.partition("(")[0]
        use = f"In place of {{}}, write `from boundarylab import {ours}` and call `{call}`."
        return f"{use} {_HOW_TO_GO_ON.get(ours, '')}".strip()
    return _key_of(name, _REMARKS)


def _key_of(name: str, table: dict[str, str]) -> str:
    return next((key for key, names in table.items() if name in names.split()), "")


def _listed(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last
