"""Makes scikit-learn import the large parts of SciPy only when it uses them.

    from scipy.stats import rankdata      becomes      import scipy
    rankdata(scores)                                   scipy.stats.rankdata(scores)

SciPy loads a part when it is first named. Unlike lazy_imports.py, this keeps every line in its
place, since a learner may read this source.
"""

import ast
import re

_LARGE = re.compile(r"scipy\.(integrate|interpolate|io|optimize|spatial|stats)(\.|$)")


def with_late_scipy(source: bytes) -> bytes:
    if not re.search(rb"(?m)^(from|import) scipy", source):
        return source
    tree, lines = ast.parse(source), source.splitlines(keepends=True)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    rebound = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    rebound |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    late: dict[str, str] = {}
    for node in tree.body:
        if not isinstance(node, ast.Import | ast.ImportFrom) or node.lineno != node.end_lineno:
            continue
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        # A name that is never read here is imported for some other module's sake.
        found = {
            alias: alias.asname or alias.name
            for alias in node.names
            if _LARGE.match(prefix + alias.name)
            and (alias.asname or alias.name).partition(".")[0] in read - rebound
        }
        if found:
            late |= {name: prefix + alias.name for alias, name in found.items()}
            node.names = [alias for alias in node.names if alias not in found]
            rest = f"; {ast.unparse(node)}" if node.names else ""
            lines[node.lineno - 1] = f"import scipy{rest}\n".encode()
    for name in sorted(names, key=lambda node: -node.col_offset):
        if name.id in late:
            line, full = lines[name.lineno - 1], late[name.id].encode()
            lines[name.lineno - 1] = line[: name.col_offset] + full + line[name.end_col_offset :]
    return b"".join(lines)
