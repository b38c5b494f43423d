"""The pictures by which a teacher chooses a figure."""

from collections.abc import Sequence
from dataclasses import replace

from boundarylab.plots.look import css_color
from boundarylab.plots.scene import Scene
from boundarylab.plots.svg import Pen
from boundarylab.toolchain.assets import styles

_WIDE = 1.8  # Plots of this aspect go one above the other.


class _ThemedPen(Pen):
    """Its lines shrink with the picture, as a file's do, and its colours follow the theme."""

    def color(self, color: int) -> str:
        return css_color(color)


def gallery_picture(plots: Sequence[Scene]) -> bytes:
    """A figure's plots as a small SVG file, which has no words and suits either theme."""
    scenes = plots[:4]
    if len(scenes) == 3:
        scenes = scenes[:2]
    across = 2 if len(scenes) > 1 and scenes[0].box.aspect < _WIDE else 1
    down = max(len(scenes) // across, 1)
    width, height, parts = 320 // across, 240 // down, []
    for place, scene in enumerate(scenes):
        own = min(height, round(width / scene.box.aspect)) if down == 1 else height
        x, y = place % across * width, place // across * height + (height - own) // 2
        zoom = 1.25 if across > 1 else 1  # so that a small plot's marks shrink too
        pen = _ThemedPen((width * zoom, own * zoom))
        parts.append(
            f'<svg x="{x}" y="{y}" width="{width}" height="{own}" '
            f'viewBox="0 0 {width * zoom} {own * zoom}">'
            f"{pen.picture(replace(scene, labels=[]))}</svg>"
        )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 240">'
        f"<style>:root{{color-scheme:light dark}}{styles('tokens')}</style>{''.join(parts)}</svg>"
    ).encode()
