"""The mathematics, in NumPy alone: no Panel, no Bokeh, no browser."""
