"""Messages of any size over a widget's custom messages. js/src/wire/channel.ts is the other end.

A message is one run of bytes: the length of its JSON, the JSON, and the arrays that it names.
Python sends each piece as a binary buffer, and the browser as base64 text.
"""

import json
import struct
from collections.abc import Callable
from threading import Lock

import numpy as np

from slepwidget.scene.wire import Message, pack

# Hosts limit the size of one message, Colab to about a megabyte after base64 encoding.
PIECE_BYTES = 500_000
_LENGTH = struct.Struct("<I")


class Channel:
    """Sends each message as numbered pieces, and joins the pieces that arrive."""

    def __init__(self, send_piece: Callable[[Message, list[memoryview]], None]) -> None:
        self._send_piece = send_piece
        self._sending = Lock()
        self._sent = 0
        self._incomplete: dict[object, list[bytes]] = {}

    def send(self, message: Message) -> None:
        data = memoryview(_to_bytes(message))
        starts = range(0, len(data), PIECE_BYTES)
        with self._sending:
            self._sent += 1
            for index, start in enumerate(starts):
                place = {"id": self._sent, "index": index, "count": len(starts)}
                header = {"type": message["type"], **place}
                self._send_piece(header, [data[start : start + PIECE_BYTES]])

    def receive(self, header: Message, piece: bytes) -> Message | None:
        """The message that this piece completes, if any. One that lost a piece is dropped."""
        key = header.get("client"), header["id"]
        pieces = self._incomplete.pop(key, [])
        if header["index"] != len(pieces):
            return None
        pieces.append(piece)
        if len(pieces) == header["count"]:
            return _from_bytes(b"".join(pieces))
        self._incomplete[key] = pieces
        return None


def _to_bytes(message: Message) -> bytes:
    arrays: list[memoryview] = []
    end = 0

    def store(array: np.ndarray) -> tuple[int, int]:
        nonlocal end
        arrays.append(array.data)
        end += array.nbytes
        return end - array.nbytes, end

    text = json.dumps(pack(message, store), allow_nan=False, separators=(",", ":")).encode()
    return b"".join([_LENGTH.pack(len(text)), text, *arrays])


def _from_bytes(data: bytes) -> Message:
    end = _LENGTH.size + _LENGTH.unpack_from(data)[0]
    arrays = memoryview(data)[end:]

    def unpack(entry: Message) -> object:
        if entry.keys() == {"length", "at", "nonzero"}:
            array = np.zeros(entry["length"], entry["nonzero"].dtype)
            array[entry["at"]] = entry["nonzero"]
            return array
        if entry.keys() - {"stored"} != {"dtype", "bytes"}:
            return entry
        stored = np.dtype(entry.get("stored", entry["dtype"])).newbyteorder("<")
        return np.frombuffer(arrays[slice(*entry["bytes"])], stored).astype(
            entry["dtype"], copy=False
        )

    return json.loads(data[_LENGTH.size : end], object_hook=unpack)
