"""Tries a lesson's exercises at build time, in the Python that a cell has."""
