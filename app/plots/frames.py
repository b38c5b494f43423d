"""pandas' frames, series and styled frames as tables. Markup in their text stays text."""

import re
import sys
from html import escape
from typing import Any

from boundarylab.plots.picture import Picture

MAX_CELLS, MAX_COLUMNS = 4000, 60  # so that static/scripts/cell/picture.js has room for all


def frame_picture(frame: Any) -> Picture:
    """Cut short as pandas' `display` options say, as in a notebook."""
    option = sys.modules["pandas"].get_option
    is_series = frame.ndim == 1
    table = frame.to_frame(name="" if frame.name is None else frame.name) if is_series else frame
    rows, columns = _room(table, option("display.max_rows"), option("display.max_columns"))
    if len(table) > (option("display.max_rows") or len(table)):
        rows = min(rows, option("display.min_rows") or rows)
    html = table.to_html(max_rows=rows, max_cols=columns, notebook=True, border=0)
    html = re.sub(r">\s*\n\s*<", "><", html[html.index("<table") : html.rindex("</table>")])
    remarks = [_size(table)] if len(table) > rows or table.shape[1] > columns else []
    remarks += [f"dtype: {frame.dtype}"] if is_series else []
    return _picture(table, f"{html}</table>", "frame", ", ".join(remarks))


def styled_picture(styler: Any) -> Picture:
    """A `Styler`'s own HTML has a style sheet and escapes nothing, so its parts are used."""
    rows, columns = _room(styler.data, None, None)
    parts = styler._render(True, True, rows, columns)
    styles = {
        selector: ";".join(f"{name}:{value}" for name, value in rule["props"])
        for rule in parts["cellstyle"]
        for selector in rule["selectors"]
    }

    def cell(of: dict[str, Any]) -> str:
        tag, style = of["type"], escape(styles.get(of.get("id"), ""))
        text = escape(str(of["display_value"]).replace("&nbsp;", ""))
        spans = " ".join(re.findall(r'(?:row|col)span="\d+"', of.get("attributes", "")))
        return f'<{tag} {spans} style="{style}">{text}</{tag}>' if of["is_visible"] else ""

    head, body = (
        "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in parts[name])
        for name in ("head", "body")
    )
    caption = f"<caption>{escape(str(styler.caption))}</caption>" if styler.caption else ""
    html = f"<table>{caption}<thead>{head}</thead><tbody>{body}</tbody></table>"
    is_cut = len(styler.data) > rows or styler.data.shape[1] > columns
    return _picture(styler.data, html, "frame styled", _size(styler.data) if is_cut else "")


def _room(frame: Any, rows: int | None, columns: int | None) -> tuple[int, int]:
    """How many rows and columns to show, at most."""
    columns = min(columns or MAX_COLUMNS, MAX_COLUMNS)
    fitting = MAX_CELLS // (min(columns, frame.shape[1]) + frame.index.nlevels + 1)
    return min(rows or fitting, fitting), columns


def _size(frame: Any) -> str:
    return "{:,} rows × {:,} columns".format(*frame.shape)


def _picture(frame: Any, table: str, classes: str, remark: str) -> Picture:
    description = f"A table of {_size(frame)}."
    # It scrolls, so the keyboard must be able to reach it.
    label = f'role="group" tabindex="0" aria-label="{description}"'
    below = f'<div class="frame-size">{escape(remark)}</div>' if remark else ""
    return Picture(f'<div class="{classes}" {label}>{table}</div>{below}', description)
