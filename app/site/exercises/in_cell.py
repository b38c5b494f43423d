"""What the build runs in a cell's Python to try an exercise. trials.py describes the results."""

import ast
import builtins
import inspect
import json
import os
import symtable
import tempfile
from pathlib import Path
from typing import Any

from boundarylab.cell import checks
from boundarylab.cell.runner import Runner
from boundarylab.cell.session import Session

HELPERS = {"expect": inspect.signature(checks.expect), "require": inspect.signature(checks.require)}
LONGEST_TEXT = 600

sent: dict[str, tuple[str, int]] = {}
runner = Runner(lambda kind, text, line: sent.update({kind: (text, line)}))
session = Session(runner, tempfile.mkdtemp())


def answer(folder: str, job: str) -> str:
    """Gives nothing if it has only run a cell above, each of which has its own time limit."""
    code, check, steps = json.loads(job)
    if code is None:
        return json.dumps(_inspect(check))
    os.chdir(folder)
    sent.clear()
    if not steps:
        runner.run(code, check)
        return json.dumps(_result())
    place = session.resume(map(repr, steps[:-1]))
    is_last, (code, may_fail, files) = place == len(steps) - 1, steps[place]
    for name, _ in files:
        copy = Path(session.workspace.folder, name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(Path(name).read_bytes())
    key, name = repr(steps[place]), f"<cell {place + 1}>"
    can_go_on = session.run(key, name, code, check * is_last, may_fail=may_fail)
    if is_last:
        return json.dumps(_result())
    return "" if can_go_on else json.dumps({"verdict": "blocked"})


def _result() -> dict[str, Any]:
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
