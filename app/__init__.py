"""Boundary Lab: classifiers that are small enough to read, with scikit-learn's names.

__init__.pyi lists them. Each is imported when it is first used, so `import boundarylab` is quick.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
__all__.remove("widget")  # It needs Panel, which a code cell lacks.
