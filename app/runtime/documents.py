"""Keeps a Bokeh document in the page in step with a Panel component in the worker.

All use of Panel's and Bokeh's private parts for this is here. Panel's own link sends a message
for each property that changes; this one sends one patch for each answer.
"""

import json
from typing import Any, cast

import bokeh
import numpy as np
from bokeh.core.json_encoder import serialize_json
from bokeh.core.serialization import Buffer, Serializer
from bokeh.core.types import ID
from bokeh.document import Document
from bokeh.document.events import DocumentChangedEvent, DocumentPatchedEvent
from bokeh.model import Model
from numpy.typing import NDArray
from panel.io.state import state

from boundarylab.figure.page.component import FigureComponent
from boundarylab.figure.page.player import Player

FigureComponent.carries_script = False

Packet = dict[str, Any]  # `json`, and the `buffers` that it refers to, by their ids
_TYPE_NAMES = {"f": "float", "i": "int", "u": "uint"}


class _Serializer(Serializer):
    """Bokeh's own takes longer over a plot than making it did.

    It is ready for any array, and works out the default of each property, only to leave it out.
    """

    def encode(self, obj: Any) -> Any:
        if type(obj) in (int, str):
            return obj
        if type(obj) is np.ndarray:
            return self._array(obj)
        if isinstance(obj, Model) and not self.has_ref(obj):
            return self._model(obj)
        return super().encode(obj)

    def _array(self, array: NDArray[Any]) -> dict[str, Any]:
        self._buffers.append(buffer := Buffer(ID(f"b{len(self._buffers)}"), array.tobytes()))
        return {
            "type": "ndarray",
            "array": {"type": "bytes", "data": buffer.ref},
            "shape": array.shape,
            "dtype": f"{_TYPE_NAMES[array.dtype.kind]}{8 * array.itemsize}",
            "order": "little",
        }

    def _model(self, model: Model) -> dict[str, Any]:
        self.add_ref(model, model.ref)
        given = {name: model.lookup(name).get_value(model) for name in model._property_values}
        return {
            "type": "object",
            "name": model.__qualified_model__,
            "id": model.id,
            "attributes": {name: self.encode(value) for name, value in given.items()},
        }


class LinkedDocument:
    def __init__(self, player: Player) -> None:
        self._component = FigureComponent(player)
        self._document = Document()
        self._document.config.notifications = None
        self._root = self._component.get_root(self._document, preprocess=False)
        self._root.update(stylesheets=[])  # Panel's are on a CDN, and a figure needs none of them
        self._document.add_root(self._root)
        self._events: list[DocumentPatchedEvent] = []
        self._document.on_change(self._record)

    def whole(self) -> Packet:
        self._events.clear()
        serializer = _Serializer()
        root, config = self._root, self._document.config
        parts = {"defs": [type(cast(Any, root).data)], "config": config, "roots": [root]}
        content = {name: serializer.encode(part) for name, part in parts.items()}
        return self._packet(content | {"version": bokeh.__version__}, serializer)

    def exchange(self, patch: str) -> Packet:
        """Apply a patch from the page, and return all that changed since the last packet."""
        self._document.hold("collect")  # or Panel, seeing no server, would drop the changes
        try:
            self._document.apply_json_patch(json.loads(patch))
        finally:
            self._document.unhold()
        events, self._events = self._events, []
        serializer = _Serializer(references=self._document.models.synced_references)
        return self._packet(serializer.encode(events), serializer)

    def close(self) -> None:
        self._component._cleanup(self._root)
        state._views.pop(self._root.ref["id"], None)
        self._document.clear()

    def _record(self, event: DocumentChangedEvent) -> None:
        if isinstance(event, DocumentPatchedEvent):
            self._events.append(event)

    def _packet(self, content: Any, serializer: Serializer) -> Packet:
        self._document.models.flush_synced()
        buffers = {str(buffer.id): buffer.to_bytes() for buffer in serializer.buffers}
        return {"json": serialize_json(content, pretty=False), "buffers": buffers}
