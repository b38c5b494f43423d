"""Scenes as Bokeh glyphs: one plot that persists, with one data source for each layer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bokeh.core.properties import field
from bokeh.models import (
    AllIndices,
    CDSView,
    ColumnDataSource,
    CustomJSTransform,
    ImageRGBA,
    LinearColorMapper,
    MultiLine,
    Patches,
    Plot,
    Range1d,
    Scatter,
    Selection,
    UnionRenderers,
)
from bokeh.models.renderers.glyph_renderer import GlyphRenderer

from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Fill, Markers, Scene, Stroke

Columns = dict[str, Any]
_SCALES = np.array([shape.scale for shape in look.SHAPES])
_ANGLES = np.array([shape.angle for shape in look.SHAPES], dtype=np.float32)
_EMPTY = Scene(Box.centred(1))
_FRONT_LINES, _FRONT_MARKERS = "front lines", "front markers"
_IN_PIXELS = ("thickness", "dash", "size", "edge_width")


class Canvas:
    """Draws the inside of a plot. Only the columns that changed travel to the browser."""

    def __init__(self, palette: LinearColorMapper) -> None:
        self.plot = Plot(
            x_range=Range1d(start=0, end=1), y_range=Range1d(start=0, end=1),
            sizing_mode="stretch_both", margin=0,
            min_border=0, toolbar_location=None, title=None, context_menu=None,
            background_fill_color=None, border_fill_color=None, outline_line_color=None,
            tags=[palette],  # where the browser finds it, to swap in the colours of its theme
        )  # fmt: skip
        self._palette = palette
        # Nothing is selected or filtered, and each model is slow to make, so layers share these.
        self._unselected = {"selected": Selection(), "selection_policy": UnionRenderers()}
        self._unfiltered = AllIndices()
        self._renderers: dict[str, Any] = {}
        self._shown: dict[str, Columns] = {}

    def show(self, scene: Scene, magnification: float = 1) -> None:
        """Glyphs are slow to make, so a layer has none until there is something in it."""
        layers = _layers(scene)
        if magnification != 1:
            layers = {name: _magnified(own, magnification) for name, own in layers.items()}
        count = len(self._renderers)
        for name, columns in layers.items():
            if name in self._renderers:
                old = self._shown[name]
                changed = {key: new for key, new in columns.items() if not _same(new, old[key])}
                if changed:
                    self._renderers[name].data_source.data.update(changed)
            elif any(map(len, columns.values())):
                self._renderers[name] = self._renderer(name, columns)
        if len(self._renderers) > count:
            self.plot.renderers = [self._renderers[k] for k in layers if k in self._renderers]
        self._shown = layers

    def _renderer(self, layer: str, columns: Columns) -> Any:
        """Bokeh paints its overlay on a canvas of its own."""
        return GlyphRenderer(
            data_source=ColumnDataSource(dict(columns), **self._unselected),
            view=CDSView(filter=self._unfiltered), glyph=_glyph(layer, self._palette),
            level="overlay" if layer in (_FRONT_LINES, _FRONT_MARKERS) else "glyph",
            selection_glyph=None, nonselection_glyph=None,
        )  # fmt: skip


class Canvases:
    """A figure's canvases. Each is slow to make, so it waits for a scene to call for it."""

    def __init__(self) -> None:
        self._palette = LinearColorMapper(
            palette=look.LIGHT, low=-0.5, high=len(look.LIGHT) - 0.5, tags=[look.LIGHT, look.DARK]
        )
        self._made: list[Canvas] = []

    def show(self, scenes: Sequence[Scene], magnification: float = 1) -> list[Plot]:
        """Returns the plots that had to be made."""
        wanted = max(len(scenes), 1)  # the first carries the palette
        added = [Canvas(self._palette) for _ in range(len(self._made), wanted)]
        self._made += added
        for index, canvas in enumerate(self._made):
            canvas.show(scenes[index] if index < len(scenes) else _EMPTY, magnification)
        return [canvas.plot for canvas in added]


def _glyph(layer: str, palette: LinearColorMapper) -> Any:
    color = field("color", palette)
    if layer == "image":
        return ImageRGBA(image="image", x="x", y="y", dw="width", dh="height")
    if layer == "fills":
        return Patches(xs="xs", ys="ys", fill_color=color, fill_alpha="alpha", line_color=None)  # type: ignore[abstract, call-arg]
    if layer in ("lines", _FRONT_LINES):
        return MultiLine(
            xs="xs", ys="ys", line_color=color, line_alpha="alpha", line_width="thickness",
            line_dash=field("dash"), line_join="round",
        )  # fmt: skip
    shapes = CustomJSTransform(
        args={"names": [shape.marker for shape in look.SHAPES]},
        v_func="return Array.from(xs, (index) => names[index])",
    )
    return Scatter(
        x="x", y="y", marker=field("shape", shapes), size="size", angle="angle",
        fill_color=field("fill", palette), fill_alpha="fill_alpha",
        line_color=field("edge", palette), line_alpha="edge_alpha", line_width="edge_width",
    )  # fmt: skip


def _layers(scene: Scene) -> dict[str, Columns]:
    """From the back to the front."""
    front = scene.front or _EMPTY
    return {
        "image": _image(scene),
        "fills": _paths(scene.fills),
        "lines": _lines(scene.lines),
        "markers": _markers(scene.marks),
        _FRONT_LINES: _lines(front.lines),
        _FRONT_MARKERS: _markers(front.marks),
    }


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


def _paths(paths: Sequence[Fill | Stroke]) -> Columns:
    return {
        "xs": [path.xy[:, 0].astype(np.float32) for path in paths],
        "ys": [path.xy[:, 1].astype(np.float32) for path in paths],
        "color": [path.color for path in paths],
        "alpha": [path.alpha for path in paths],
    }


def _lines(lines: Sequence[Stroke]) -> Columns:
    return _paths(lines) | {
        "thickness": [line.width for line in lines],
        "dash": [list(line.dash) for line in lines],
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


def _magnified(columns: Columns, by: float) -> Columns:
    def larger(pixels: Any) -> Any:
        return [larger(part) for part in pixels] if isinstance(pixels, list) else pixels * by

    return columns | {name: larger(columns[name]) for name in _IN_PIXELS if name in columns}


def _same(new: Any, old: Any) -> bool:
    if type(new) is not type(old):
        return False
    if isinstance(new, np.ndarray):
        return bool(new.shape == old.shape and new.tobytes() == old.tobytes())
    if new and isinstance(new[0], np.ndarray):
        return len(new) == len(old) and all(map(_same, new, old))
    return bool(new == old)
