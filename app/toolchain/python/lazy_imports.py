"""Rewrites a module so that each of its imports happens when the name is first used.

Bokeh and Panel import nearly all of themselves up front, and that is most of a page's wait.

    from .tools import Toolbar      becomes      _pending.update({"Toolbar": ...})
    Toolbar()                                    _lazy.Toolbar()

`boundarylab.runtime.imports.Imports` is the other half.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import resolve_name

PACKAGES = ("bokeh", "panel")
# The compiler, or dataclasses, must see these names as they are written.
_ALWAYS_EAGER = ("__future__", "dataclasses", "typing")
_SETUP = """
from boundarylab.runtime.imports import Imports as _Imports
_pending = {}
_lazy = _Imports(globals(), _pending)
"""

Sources = dict[str, tuple[str, str | None]]  # name: (module, attribute)
Import = ast.Import | ast.ImportFrom
Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def with_lazy_imports(source: str, package: str) -> str:
    """Rewrite the source of a module that belongs to `package`."""
    tree = ast.parse(source)
    sources = {
        alias: found
        for statement in _outer_imports(tree.body)
        for alias in statement.names
        if (found := _sources(statement, alias, package))
    }
    rebound = _rebound(tree, sources)
    sources = {alias: found for alias, found in sources.items() if rebound.isdisjoint(found)}
    if not sources or "__getattr__" in rebound:
        return source
    future = [line for line in tree.body if getattr(line, "module", "") == "__future__"]
    rest = [line for line in tree.body if line not in future and not _gathers_exports(line)]
    tree.body = [*future, *ast.parse(_SETUP).body, *_deferred(rest, sources)]
    names = {name for found in sources.values() for name in found}
    return ast.unparse(_ThroughLazy(names).visit(tree))


def _outer_imports(body: list[ast.stmt]) -> Iterator[Import]:
    """Not those in a `try`, whose point is to fail at once."""
    for statement in body:
        if isinstance(statement, Import):
            yield statement
        elif isinstance(statement, ast.If):
            yield from _outer_imports(statement.body + statement.orelse)


def _deferred(body: list[ast.stmt], sources: dict[ast.alias, Sources]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If):
            statement.body = list(_deferred(statement.body, sources))
            statement.orelse = list(_deferred(statement.orelse, sources))
        elif isinstance(statement, Import):
            found = {n: s for alias in statement.names for n, s in sources.get(alias, {}).items()}
            yield from ast.parse(f"_pending.update({found!r})" if found else "").body
            statement.names = [alias for alias in statement.names if alias not in sources]
            if not statement.names:
                continue
        yield statement


def _sources(statement: Import, alias: ast.alias, package: str) -> Sources:
    """What one imported name stands for, or nothing if its import cannot wait."""
    name = alias.asname or alias.name
    if isinstance(statement, ast.Import):
        return {} if alias.name in _ALWAYS_EAGER or "." in name else {name: (alias.name, None)}
    module = resolve_name("." * statement.level + (statement.module or ""), package)
    # In `from .state import state`, importing the submodule would hide a pending name.
    if module in _ALWAYS_EAGER or module == f"{package}.{name}" or name.startswith("__"):
        return {}
    if name == "*":  # the build runs the same pinned Bokeh and Panel, so it can ask them
        return {each: (module, each) for each in getattr(import_module(module), "__all__", ())}
    return {name: (module, alias.name)}


def _gathers_exports(statement: ast.stmt) -> bool:
    """`__all__ = (*tools.__all__, ...)` would import everything, and no `import *` is left."""
    code = ast.unparse(statement) if isinstance(statement, ast.Assign) else ""
    return code.startswith("__all__ = (") and ".__all__" in code


def _rebound(tree: ast.Module, aliases: Iterable[ast.alias]) -> set[str]:
    """Names that are bound other than by these imports, or as a function's own variables."""
    names = set(Counter(_bound(tree.body)) - Counter(_bound(aliases)))
    for node in ast.walk(tree):
        if isinstance(node, ast.Global):
            names.update(node.names)
        elif isinstance(node, ast.ClassDef):
            read = {ast.unparse(part) for part in _in_scope(node.body) if _is_read(part)}
            names.update(read.intersection(_bound(node.body)))
        elif isinstance(node, ast.comprehension):
            names.update(_bound([node.target]))
    return names


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Each binding of a name in the scope of this code."""
    for node in _in_scope(nodes):
        if isinstance(node, ast.Name) and not _is_read(node):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(name := getattr(node, "name", None), str):
            yield name


def _in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node but those in the bodies of functions and classes."""
    for node in nodes:
        yield node
        inner = isinstance(node, Function | ast.ClassDef)
        yield from _in_scope(
            getattr(node, "decorator_list", []) if inner else ast.iter_child_nodes(node)
        )


def _is_read(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)


class _ThroughLazy(ast.NodeTransformer):
    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        pending = node.id in self.names and _is_read(node)
        return ast.Attribute(ast.Name("_lazy"), node.id) if pending else node

    def visit_FunctionDef(self, node: Function) -> ast.AST:
        """Decorators and defaults belong to the scope outside; the body has names of its own."""
        body = node.body if isinstance(node.body, list) else [node.body]
        inside = _ThroughLazy(self.names - set(_bound([node.args, *body])))
        rewritten = [inside.visit(part) for part in body]
        self.generic_visit(node.args)
        if isinstance(node, ast.Lambda):
            node.body = rewritten[0]
        else:
            node.body = rewritten
            node.decorator_list = [self.visit(decorator) for decorator in node.decorator_list]
            node.returns = node.returns and self.visit(node.returns)
        return node

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef
