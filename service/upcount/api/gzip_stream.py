"""Gzip for a live stream, which is idle for nearly all its life."""

import zlib

_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_WINDOW_BITS = 13
"""8 kB, which holds the last frame or so."""
_MEMORY_LEVEL = 5
"""Enough for that window. The default takes 128 kB for each frame, and leaves holes of that size in the heap."""


class GzipStream:
    """An idle compressor would take ten times the memory of its window. So each flush drops it and keeps the window."""

    def __init__(self) -> None:
        self._header = _HEADER
        self._window = b""
        self._compressor: zlib._Compress | None = None

    def compress(self, data: bytes, *, flush: bool) -> bytes:
        """What is ready to be sent."""
        compressor = self._compressor or zlib.compressobj(
            wbits=-_WINDOW_BITS, memLevel=_MEMORY_LEVEL, zdict=self._window
        )
        ready = self._header + compressor.compress(data) + (compressor.flush(zlib.Z_SYNC_FLUSH) if flush else b"")
        self._header, self._compressor = b"", None if flush else compressor
        self._window = (self._window + data)[-(2**_WINDOW_BITS) :]
        return ready
