"""Keeps a Bokeh document in the page in step with a Panel component in the worker.

All use of Panel's and Bokeh's private parts for this is here. Panel's own link sends a message
for each property that changes; this one sends one patch for each answer.
"""

import json
from typing import Any

import numpy as np
from bokeh.core.json_encoder import serialize_json
from bokeh.core.serialization import Buffer, Serialized, Serializer
from bokeh.core.types import ID
from bokeh.document import Document
from bokeh.document.events import DocumentChangedEvent, DocumentPatchedEvent
from panel.io.state import state

from boundarylab.figure.page.component import FigureComponent
from boundarylab.figure.page.player import Player

FigureComponent.carries_script = False

Packet = dict[str, Any]  # `json`, and the `buffers` that it refers to, by their ids
_TYPE_NAMES = {"f": "float", "i": "int", "u": "uint"}


class _Serializer(Serializer):
    """Bokeh's own is ready for any array, and takes longer over a glyph's than drawing it did."""

    def encode(self, obj: Any) -> Any:
        if type(obj) is not np.ndarray:
            return obj if type(obj) in (int, str) else super().encode(obj)
        self._buffers.append(buffer := Buffer(ID(f"b{len(self._buffers)}"), obj.tobytes()))
        return {
            "type": "ndarray",
            "array": {"type": "bytes", "data": buffer.ref},
            "shape": obj.shape,
            "dtype": f"{_TYPE_NAMES[obj.dtype.kind]}{8 * obj.itemsize}",
            "order": "little",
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
        return _packet(self._document.to_json(deferred=True))

    def exchange(self, patch: str) -> Packet:
        """Apply a patch from the page, and return all that changed since the last packet."""
        self._document.hold("collect")  # or Panel, seeing no server, would drop the changes
        try:
            self._document.apply_json_patch(json.loads(patch))
        finally:
            self._document.unhold()
        events, self._events = self._events, []
        serializer = _Serializer(references=self._document.models.synced_references)
        packet = _packet(serializer.serialize(events))
        self._document.models.flush_synced()
        return packet

    def close(self) -> None:
        self._component._cleanup(self._root)
        state._views.pop(self._root.ref["id"], None)
        self._document.clear()

    def _record(self, event: DocumentChangedEvent) -> None:
        if isinstance(event, DocumentPatchedEvent):
            self._events.append(event)


def _packet(serialized: Serialized[Any]) -> Packet:
    buffers = {str(buffer.id): buffer.to_bytes() for buffer in serialized.buffers}
    return {"json": serialize_json(serialized, pretty=False), "buffers": buffers}
