"""What the build runs in a cell's Python to try an exercise. trials.py describes the results."""

import ast
import builtins
import inspect
import json
import symtable
from typing import Any

from boundarylab.cell import checks
from boundarylab.cell.runner import Runner

HELPERS = {"expect": inspect.signature(checks.expect), "require": inspect.signature(checks.require)}
LONGEST_TEXT = 600


def attempt(job: str) -> str:
    trial = json.loads(job)
    code, check = trial["code"], trial["check"]
    return json.dumps(_inspect(check) if code is None else _run(code, check))


def _run(code: str, check: str) -> dict[str, Any]:
    sent: dict[str, tuple[str, int]] = {}
    Runner(lambda kind, text, line: sent.update({kind: (text, line)})).run(code, check)
    verdict = next((kind for kind in ("error", "failed", "passed") if kind in sent), "ended")
    text, line = sent.get(verdict, ("", 0))
    advice = sent.get("advice", ("", 0))[0]
    return {
        "verdict": verdict,
        "text": text[-LONGEST_TEXT:],
        "line": line,
        "advice": advice[:LONGEST_TEXT],
    }


def _inspect(check: str) -> dict[str, Any]:
    try:
        compile(check, checks.FILENAME, "exec")
    except SyntaxError as error:
        return {"verdict": "error", "text": f"SyntaxError: {error.msg}", "line": error.lineno or 1}
    tree = ast.parse(check)
    wanted = _unbound(symtable.symtable(check, checks.FILENAME, "exec"))
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), args, keywords) if name in wanted & HELPERS.keys():
                named = {keyword.arg or "": None for keyword in keywords}
                if "" not in named and not any(isinstance(arg, ast.Starred) for arg in args):
                    try:
                        HELPERS[name].bind(*args, **named)
                    except TypeError as error:
                        text = f"{name}({', '.join(HELPERS[name].parameters)}) is called wrongly"
                        return {"verdict": "error", "text": f"{text}: {error}", "line": node.lineno}
            case ast.alias("*"):
                wanted = set()
    wanted -= {*HELPERS, *vars(builtins)}
    statements = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
    called = [node.func for node in statements if isinstance(node, ast.Call)]
    calls = [(f.id, f.lineno) for f in called if isinstance(f, ast.Name) and f.id in wanted]
    return {"verdict": "passed", "calls": calls[:50]}


def _unbound(module: symtable.SymbolTable) -> set[str]:
    """The global names that code reads and never sets."""
    used, tables = set(), [module]
    for table in tables:
        tables += table.get_children()
        used |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return used - {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
