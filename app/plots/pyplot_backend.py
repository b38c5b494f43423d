"""A backend for Matplotlib, which alone imports this module. `plt.show()` shows pictures."""

from importlib import import_module

from boundarylab.plots.pyplot import show_open_figures

FigureCanvas = import_module("matplotlib.backends.backend_agg").FigureCanvasAgg


def show(*_: object, **__: object) -> None:
    show_open_figures()
