"""The playground: any data, every model, and ways to take the result away."""

from boundarylab.widgets.playground.playground import Playground

__all__ = ["Playground"]
