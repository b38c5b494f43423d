"""The way across from code that was written for scikit-learn, Matplotlib or pandas.

Nothing poses as those packages. The learner is shown the lines to write, and may have them written.
"""

import ast
from itertools import accumulate

import boundarylab
from boundarylab.cell.equivalents import PACKAGES, instead_of, lacking

_SKLEARN_MODULES = {
    "base", "compose", "datasets", "decomposition", "discriminant_analysis", "ensemble",
    "exceptions", "impute", "inspection", "linear_model", "metrics", "model_selection",
    "naive_bayes", "neighbors", "neural_network", "pipeline", "preprocessing", "svm", "tree",
    "utils",
}  # fmt: skip


def is_foreign(module: str) -> bool:
    return is_sklearn(module) or module.partition(".")[0] in PACKAGES


def is_sklearn(module: str) -> bool:
    """`boundarylab.svm` counts: it is what comes of changing only the first word."""
    package, _, rest = module.partition(".")
    return package == "sklearn" or (package == "boundarylab" and rest in _SKLEARN_MODULES)


class Crossing:
    """`mended` is the code with its imports changed, and `changes` says how, in sentences."""

    def __init__(self, code: str) -> None:
        self._source = code.encode()  # A node's columns count bytes.
        self._starts = [0, *accumulate(map(len, self._source.splitlines(keepends=True)))]
        self._nodes = sorted(
            (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.stmt | ast.expr)),
            key=self._span,
        )
        self._used = {node.id for node in self._nodes if isinstance(node, ast.Name)}
        self._edits: list[tuple[int, int, str]] = []
        self.changes: list[str] = []
        self._lacking: list[str] = []
        self._foreign: dict[str, str] = {}
        for node in self._nodes:
            if isinstance(node, ast.Import):
                self._replace(node, [self._module(alias) for alias in node.names])
            elif isinstance(node, ast.ImportFrom) and is_foreign(node.module or ""):
                self._replace(node, self._names(node.module or "", node.names))

    @property
    def mended(self) -> str:
        source = self._source
        for start, end, text in sorted(set(self._edits), reverse=True):
            source = source[:start] + text.encode() + source[end:]
        return source.decode()

    @property
    def left_to_do(self) -> list[str]:
        lacks = map(lacking, dict.fromkeys(self._lacking))
        return [*lacks, *instead_of(self._foreign)]

    def _module(self, alias: ast.alias) -> str:
        """What stands for one module of an `import` statement, or "" if nothing need."""
        bound = alias.asname or alias.name.partition(".")[0]
        if not is_foreign(alias.name):
            return f"import {ast.unparse(alias)}"
        if bound not in self._used:
            return ""
        if not is_sklearn(alias.name):
            self._foreign |= {f"{bound}.{use.attr}": use.attr for use in self._uses(bound)}
            return f"import {ast.unparse(alias)}"
        if alias.asname and "." in alias.name:
            return self._ours_as(bound)
        for use in self._uses(bound):
            if use.attr in _SKLEARN_MODULES:  # sklearn.svm.SVC
                self._edits.append((*self._span(use), "boundarylab"))
                self.changes.append(
                    f"On line {use.lineno}, write `boundarylab` for `{ast.unparse(use)}`."
                )
        return "import boundarylab"

    def _names(self, module: str, aliases: list[ast.alias]) -> list[str]:
        """What stands for a `from` statement. A name that we lack stays, if the code uses it."""
        ours, kept, modules = [], [], []
        for alias in aliases:
            name, bound = alias.name, alias.asname or alias.name
            if is_sklearn(module) and (name in boundarylab.__all__ or name == "*"):
                ours.append(ast.unparse(alias))
            elif bound not in self._used and name != "*":
                continue
            elif module == "sklearn" and name in _SKLEARN_MODULES:
                modules.append(self._ours_as(bound))
            else:
                kept.append(ast.unparse(alias))
                if is_sklearn(module):
                    self._lacking.append(name)
                elif name != "*":
                    uses = {f"{bound}.{use.attr}": use.attr for use in self._uses(bound)}
                    self._foreign |= uses or {bound: name}
        sources = (("boundarylab", ours), (module, kept))
        return modules + [f"from {at} import {', '.join(names)}" for at, names in sources if names]

    def _ours_as(self, bound: str) -> str:
        """A variable may take over the module's name, as in `tree = tree.Classifier()`."""
        stores = (node for node in self._nodes if isinstance(node, ast.Name) and node.id == bound)
        end = min((at.lineno for at in stores if isinstance(at.ctx, ast.Store)), default=None)
        names = [use.attr for use in self._uses(bound) if end is None or use.lineno <= end]
        self._lacking += [name for name in names if name not in boundarylab.__all__]
        return f"import boundarylab as {bound}"

    def _uses(self, bound: str) -> list[ast.Attribute]:
        attributes = (node for node in self._nodes if isinstance(node, ast.Attribute))
        return [at for at in attributes if isinstance(at.value, ast.Name) and at.value.id == bound]

    def _replace(self, node: ast.Import | ast.ImportFrom, statements: list[str]) -> None:
        statements = [statement for statement in dict.fromkeys(statements) if statement]
        as_written = [f"import {ast.unparse(alias)}" for alias in node.names]
        if statements in ([ast.unparse(node)], as_written):
            return
        start, end = self._span(node)
        line_start, line_end = self._starts[node.lineno - 1], self._starts[node.end_lineno or 0]
        fills_its_lines = start == line_start and b";" not in self._source[end:line_end]
        if statements:
            self._edits.append((start, end, ("\n" if fills_its_lines else "; ").join(statements)))
            written = " and ".join(f"`{statement}`" for statement in statements)
            self.changes.append(f"On line {node.lineno}, write {written}.")
        else:
            self._edits.append((start, line_end, "") if fills_its_lines else (start, end, "pass"))
            self.changes.append(f"Line {node.lineno} can go, as nothing uses what it imports.")

    def _span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        last = self._starts[(node.end_lineno or node.lineno) - 1]
        return self._starts[node.lineno - 1] + node.col_offset, last + (node.end_col_offset or 0)
