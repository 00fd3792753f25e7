"""A toy FXT library: it reads instant events without their arguments, and has bugs to find."""

import struct
from collections.abc import Iterator
from io import BytesIO


def instants(trace: bytes) -> Iterator[tuple[int, int, int, str, str]]:
    """Yields ticks, pid, tid, category and name. Raises ValueError for a bad trace."""
    stream, strings, threads = BytesIO(trace), {0: b""}, {}

    def string(ref: int, body: BytesIO) -> str:
        length = ref & 0x7FFF
        return (body.read((length + 7) & ~7)[:length] if ref & 0x8000 else strings[ref]).decode()

    try:
        while word := stream.read(8):
            (header,) = struct.unpack("<Q", word)
            if (size := header >> 4 & 0xFFF) == 0:
                raise ValueError("a record of size 0")
            body = BytesIO(stream.read(size * 8 - 8))
            if header & 15 == 2:
                strings[header >> 16 & 0x7FFF] = body.read(header >> 32 & 0x7FFF)
            elif header & 15 == 3:
                threads[header >> 16 & 255] = struct.unpack("<QQ", body.read(16))
            elif header & 0xF000F == 4:
                (ticks,) = struct.unpack("<Q", body.read(8))
                ref = header >> 24 & 255
                pid, tid = threads[ref] if ref else struct.unpack("<QQ", body.read(16))
                category = string(header >> 32 & 0xFFFF, body)
                yield ticks, pid, tid, category, string(header >> 48, body)
    except (KeyError, struct.error) as error:
        raise ValueError(f"a damaged record: {error}") from error
