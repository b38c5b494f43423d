"""Arithmetic that knows no model: distances, kernels, grids, geometry and random numbers."""
