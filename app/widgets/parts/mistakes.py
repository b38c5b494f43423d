"""Marks and counts the points that a model gets wrong."""

from boundarylab.core.arrays import Floats, Mask
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene, point_size
from boundarylab.widgets.parts.view import Readout

_RED = 6  # a class colour that figures of up to six classes leave free
MISTAKE = Key("misclassified", "hollow", _RED)


def ring_mistakes(scene: Scene, X: Floats, wrong: Mask) -> None:
    size = point_size(len(X)) * 1.5 + 3
    scene.markers(X[wrong], _RED, size=size, hollow=True, width=1.2, alpha=0.8)


def mistakes_readout(wrong: Mask) -> Readout:
    return Readout("Misclassified", f"{wrong.sum():,} of {len(wrong):,}")


def mistakes_sentence(wrong: Mask) -> str:
    return f"Misclassified: {wrong.sum():,} of {len(wrong):,} points."


def mistakes_results(wrong: Mask) -> dict[str, float]:
    return {"n": len(wrong), "errors": int(wrong.sum()), "train_error": float(wrong.mean())}
