"""A figure's HTML. The starting picture and the live figure share it, so nothing jumps."""

import json

from markupsafe import escape

from boundarylab.figure.base import Figure
from boundarylab.figure.controls import Button, attributes, render
from boundarylab.figure.view import View, as_shown
from boundarylab.plots import html
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Scene

TOUCH_HINT = "To drag, hold first or start sideways."
_UNUSED = Scene(Box.centred(1), x=None, y=None)
_LEFT_TO_BOKEH = '<div class="canvas" data-keep></div>'


def html_of(figure: Figure, view: View, *, still: bool = False) -> str:
    """With `still`, the plots are drawn in SVG; otherwise they are left for Bokeh."""
    plots = "".join(_plot(figure, view, index, still) for index in range(figure.plot_count))
    readouts = "".join(
        f"<div{attributes(('data-leading', label == view.leading))}>"
        f"<dt>{escape(label)}</dt><dd>{escape(value)}</dd></div>"
        for label, value, _ in view.readouts
    )
    shown = escape(json.dumps(as_shown(view.readouts)))
    formulas = "".join(f"<div>{escape(formula)}</div>" for formula in view.formulas)
    details = "".join(map(escape, view.details))
    return (
        f'<div class="figure {type(figure).__name__.lower()}-figure">'
        f'<div class="stage"><div class="plots" data-count="{len(view.plots)}">{plots}</div>'
        f'{html.legend(view.legend)}<slot name="story"></slot>'
        f'<dl class="readouts" data-shown="{shown}" data-control="readouts">{readouts}</dl>'
        f'<p class="message" data-control="message">{escape(view.message)}</p>'
        f'<div class="formula" data-control="formula">{formulas}</div>'
        f'<div class="details" data-control="details">{details}</div>'
        f'<p class="unseen" id="description">{escape(view.description)}</p></div>'
        f"{_controls(figure)}{_tools(figure, view)}</div>"
    )


def _controls(figure: Figure) -> str:
    if figure.draft and not figure.controls_follow_drags:
        return '<div data-control="controls" data-keep></div>'
    inside = render(figure.controls(), figure)
    return f'<div class="controls" data-control="controls">{inside}</div>'


def _tools(figure: Figure, view: View) -> str:
    """Reset and Present. If the plots can be edited, also Undo, and how a finger edits."""
    is_editable = any(scene.handles or scene.background == "paint" for scene in view.plots)
    editing, history = f"<p>{TOUCH_HINT}</p>" * is_editable, figure.history
    if is_editable or figure.offers_redo:
        editing += Button("undo", "Undo", enabled=bool(history.past), repeats=True).html(figure)
    if figure.offers_redo:
        redo = Button("redo", "Redo", enabled=bool(history.future), repeats=True).html(figure)
        editing += f'<span data-control="undo">{redo}</span>'  # so that it is hidden with Undo
    part = "tools editing" if editing else "tools"
    return (
        f'<div class="tools" part="{part}">{editing}{Button(figure.reset, "Reset").html(figure)}'
        '<button type="button" data-control="present" part="present">Present</button></div>'
    )


def _plot(figure: Figure, view: View, index: int, still: bool) -> str:
    """Every plot keeps its place even when unused, since Bokeh's canvas lives there."""
    scene = view.plots[index] if index < len(view.plots) else _UNUSED
    inside = f'<div class="canvas">{html.still(scene)}</div>' if still else _LEFT_TO_BOKEH
    handled = scene.handles or scene.background != "scroll"
    role = 'role="application" tabindex="0"' if handled else 'role="img"'
    flags = attributes(("data-hovers", figure.hovers), ("data-unused", scene is _UNUSED))
    if index < len(view.roles):
        flags += f' data-role="{view.roles[index]}"'
    own = (
        f'{role} data-plot="{index}" data-background="{scene.background}" '
        f'aria-label="{escape(scene.title or figure.title)}" aria-describedby="description"'
    )
    return html.plot(scene, inside, own + flags)
