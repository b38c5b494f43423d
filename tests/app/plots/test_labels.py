import numpy as np
import pytest

from boundarylab import make_dataset
from boundarylab.plots.box import Box
from boundarylab.plots.labels import name_classes
from boundarylab.plots.scene import Scene


@pytest.mark.parametrize("dataset", ["ring", "blobs", "moons", "xor"])
def test_each_class_is_named_beside_its_own_points(dataset):
    data = make_dataset(dataset, 80)
    scene = Scene(Box.around(data.X))
    name_classes(scene, data.X, data.y, ["A", "B"])
    places = np.array([(label.x, label.y) for label in scene.labels])
    gaps = abs((places[:, None] - scene.box.to_unit(data.X)) / (0.15, 0.08)).max(axis=2)
    assert data.y[gaps.argmin(axis=1)].tolist() == [0, 1]
    assert np.hypot(*(places[0] - places[1])) > 0.07
