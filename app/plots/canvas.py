"""Scenes as Bokeh glyphs: one plot that persists, with one data source for each layer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.core.properties import field, value
from bokeh.models import (
    ColumnDataSource,
    CustomJSTransform,
    ImageRGBA,
    LinearColorMapper,
    MultiLine,
    Patches,
    Plot,
    Range1d,
    Scatter,
    Text,
)
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from boundarylab.plots import look, svg
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Fill, Line, Markers, Scene

Columns = dict[str, Any]
_SCALES = np.array([shape.scale for shape in look.SHAPES])
_ANGLES = np.array([shape.angle for shape in look.SHAPES], dtype=np.float32)
_EMPTY = Scene(Box.centred(1))


class Canvas:
    """Draws the inside of a plot. Only the columns that changed travel to the browser."""

    def __init__(self, palette: LinearColorMapper) -> None:
        self.plot = Plot(
            x_range=Range1d(start=0, end=1), y_range=Range1d(start=0, end=1),
            sizing_mode="stretch_both", margin=0,
            min_border=0, toolbar_location=None, title=None, context_menu=None,
            background_fill_color=None, border_fill_color=None, outline_line_color=None,
        )  # fmt: skip
        self._palette = palette
        self._sources: list[ColumnDataSource] = []
        self._shown: list[Columns] = []

    def show(self, scene: Scene | None) -> None:
        """Glyphs are slow to make, so a canvas has none until its first scene."""
        if not (scene or self._sources):
            return
        layers = _layers(scene or _EMPTY)
        if not self._sources:
            self._sources = [ColumnDataSource(dict(columns)) for columns in layers]
            self._shown = layers
            self.plot.renderers = [
                GlyphRenderer(
                    data_source=source, glyph=glyph, selection_glyph=None, nonselection_glyph=None
                )
                for source, glyph in zip(self._sources, _glyphs(self._palette), strict=True)
            ]
        for source, old, new in zip(self._sources, self._shown, layers, strict=True):
            changed = {name: column for name, column in new.items() if not _same(column, old[name])}
            if changed:
                source.data.update(changed)
        self._shown = layers


def canvases(count: int) -> list[Canvas]:
    """They share a palette. The browser finds it in the first, and swaps in that of its theme."""
    palette = LinearColorMapper(
        palette=look.LIGHT, low=-0.5, high=len(look.LIGHT) - 0.5, tags=[look.LIGHT, look.DARK]
    )
    made = [Canvas(palette) for _ in range(count)]
    made[0].show(_EMPTY)
    return made


def _glyphs(palette: LinearColorMapper) -> list[Any]:
    shapes = CustomJSTransform(
        args={"names": [shape.marker for shape in look.SHAPES]},
        v_func="return Array.from(xs, (index) => names[index])",
    )
    color = field("color", palette)
    return [
        ImageRGBA(image="image", x="x", y="y", dw="width", dh="height"),
        Patches(xs="xs", ys="ys", fill_color=color, fill_alpha="alpha", line_color=None),  # type: ignore[abstract, call-arg]
        MultiLine(
            xs="xs", ys="ys", line_color=color, line_alpha="alpha", line_width="width",
            line_dash=field("dash"), line_join="round",
        ),
        Scatter(
            x="x", y="y", marker=field("shape", shapes), size="size", angle="angle",
            fill_color=field("fill", palette), fill_alpha="fill_alpha",
            line_color=field("edge", palette), line_alpha="edge_alpha", line_width="edge_width",
        ),
        Text(
            x="x", y="y", text="text", x_offset="dx", y_offset="dy", text_color=color,
            text_align=field("align"), text_baseline="middle",
            text_font=value(svg.FONT), text_font_size=f"{svg.FONT_SIZE}px",
        ),
    ]  # fmt: skip


def _layers(scene: Scene) -> list[Columns]:
    lines = _paths(scene.lines) | {
        "width": [line.width for line in scene.lines],
        "dash": [list(line.dash) for line in scene.lines],
    }
    return [_image(scene), _paths(scene.fills), lines, _markers(scene.marks), _labels(scene)]


def _image(scene: Scene) -> Columns:
    if scene.image is None:
        return {name: [] for name in ("image", "x", "y", "width", "height")}
    # The outer nodes lie on the box's edges, so their pixels overhang by half.
    across, down = 1 / (scene.image.shape[1] - 1), 1 / (scene.image.shape[0] - 1)
    return {
        "image": [np.ascontiguousarray(scene.image).view(np.uint32)[..., 0]],
        "x": [-across / 2],
        "y": [-down / 2],
        "width": [1 + across],
        "height": [1 + down],
    }


def _paths(paths: Sequence[Fill | Line]) -> Columns:
    return {
        "xs": [path.xy[:, 0].astype(np.float32) for path in paths],
        "ys": [path.xy[:, 1].astype(np.float32) for path in paths],
        "color": [path.color for path in paths],
        "alpha": [path.alpha for path in paths],
    }


def _markers(groups: list[Markers]) -> Columns:
    if not groups:
        return {name: [] for name in ("x", "y", "angle", *Markers._fields[1:])}
    merged = Markers(*map(np.concatenate, zip(*groups, strict=True)))
    columns = merged._asdict() | {
        "x": merged.xy[:, 0],
        "y": merged.xy[:, 1],
        "size": merged.size * _SCALES[merged.shape],
        "angle": _ANGLES[merged.shape],
    }
    return {
        name: column.astype(np.float32) if column.dtype == float else column
        for name, column in columns.items()
        if name != "xy"
    }


def _labels(scene: Scene) -> Columns:
    return {
        "x": [label.x for label in scene.labels],
        "y": [label.y for label in scene.labels],
        "text": [label.text for label in scene.labels],
        "color": [label.color for label in scene.labels],
        "align": [label.align for label in scene.labels],
        "dx": [label.offset[0] for label in scene.labels],
        "dy": [-label.offset[1] for label in scene.labels],
    }


def _same(new: Any, old: Any) -> bool:
    if type(new) is not type(old):
        return False
    if isinstance(new, np.ndarray):
        return bool(new.shape == old.shape and new.tobytes() == old.tobytes())
    if isinstance(new, list):
        return len(new) == len(old) and all(map(_same, new, old))
    return bool(new == old)
