"""The floor: a bare Panel slider that redraws an image and a readout. Runs in Pyodide."""

import numpy as np
import panel as pn
from bokeh.plotting import figure
from panel.io.pyodide import _convert_json_patch, _link_docs_worker, init_doc, write_doc

init_doc()
xs = ys = np.linspace(-3, 3, 2, dtype=np.float32)
slider = pn.widgets.FloatSlider(start=0, end=1, step=0.001)
readout = pn.pane.HTML("0")
plot = figure(width=600, height=450, x_range=(-3, 3), y_range=(-3, 3), toolbar_location=None)
source = plot.image([xs + ys[:, None]], x=-3, y=-3, dw=6, dh=6, palette="Blues9").data_source


def resize(columns, rows):
    global xs, ys
    xs, ys = (np.linspace(-3, 3, count, dtype=np.float32) for count in (columns, rows))


def redraw(event):
    source.data = {"image": [event.new * xs + ys[:, None]]}
    readout.object = f"{event.new:.3f}"


slider.param.watch(redraw, "value")
pn.Column(slider, readout, plot).server_doc(pn.state.curdoc, location=False)


async def document():
    return (await write_doc())[:2]


def link(send):
    _link_docs_worker(pn.state.curdoc, send, setter="js")


def apply(patch):
    pn.state.curdoc.apply_json_patch(_convert_json_patch(patch), setter="js")
