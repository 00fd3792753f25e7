"""Encodes the corpus's buffer images and FIFO transcripts (see docs/provider-checks.md)."""

import json
import struct
import zlib
from collections.abc import Callable

from manifest import stated_findings
from source_meaning import Json

Encoder = Callable[[bytes], bytes]
Case = tuple[bytes, list[Json]]

HEADER_BYTES = 128
BUFFER_MAGIC = 0x627566EE68656164
TRANSCRIPT_MAGIC = 0x4F464946545846F1
MODES = {"oneshot": 0, "circular": 1, "streaming": 2}
DISPOSITIONS = {"clear_entire": 1, "clear_nondurable": 2, "retain": 3}
COMMANDS = {"initialize": 3, "start": 4, "stop": 5, "terminate": 6, "close": 7, "header": 8}
REQUESTS = {"STARTED": 1, "SAVE_BUFFER": 2, "STOPPED": 3, "ALERT": 4, "BUFFER_SAVED": 0x100}


def byte_order(line: Json) -> str:
    return ">" if line.get("byte_order") == "big" else "<"


def number(value: int | str, names: dict[str, int]) -> int:
    return names[value] if isinstance(value, str) else value


def encode_buffer(lines: list[Json], encode: Encoder) -> Case:
    """The header's line, then records in the raw text form, with "region" and "end" lines."""
    head = lines[0]
    durable, rolling = head.get("durable_size", 0), head["rolling_size"]
    starts = {"durable": HEADER_BYTES, "half 0": HEADER_BYTES + durable}
    starts["half 1"] = starts["half 0"] + rolling
    total = starts["half 1"] + (rolling if durable else 0)
    raw = json.dumps({"type": "raw", "byte_order": head.get("byte_order", "little")})
    image, ends, findings = bytearray(total), {}, stated_findings(head, 0)
    region, at = "half 0", starts["half 0"]
    for line in lines[1:]:
        findings += stated_findings(line, at)
        if line["type"] == "region":
            region, at = line["name"], starts[line["name"]]
        elif line["type"] == "end":
            ends[region] = at - starts[region] + line.get("plus", 0)
        else:
            record = encode(f"{raw}\n{json.dumps(line)}".encode())
            image[at : at + len(record)] = record
            at += len(record)
    fields = [BUFFER_MAGIC, head.get("version", 0), number(head["mode"], MODES), 0]
    fields += [head.get("wrapped_count", 0), head.get("total_size", total), durable, rolling]
    fields += [ends.get(name, 0) for name in starts]
    fields += [head.get("dropped", 0), head.get("reserved", 0)]
    struct.pack_into(byte_order(head) + "QHBBI8Q", image, 0, *fields)
    return bytes(image), findings


def encode_entry(line: Json, order: str) -> bytes:
    kind = line["type"]
    if kind in ("provider", "manager"):
        start = [1 if kind == "provider" else 2, line.get("length", 16)]
        packet = [number(line["request"], REQUESTS)]
        packet += [line.get(key, 0) for key in ("data16", "data32", "data64")]
    else:
        start = [number(kind, COMMANDS), 0]
        data32 = line["mode"] if "mode" in line else line.get("disposition", 0)
        packet = [0, 0, number(data32, MODES | DISPOSITIONS), line.get("size", 0)]
    entry = struct.pack(order + "HHIQHHIQ", *start, line.get("id", 1), 0, *packet)
    return entry[:18] + line["name"].encode().ljust(14, b"\0") if "name" in line else entry


def encode_transcript(lines: list[Json]) -> Case:
    """The head's line, then an entry a line."""
    order = byte_order(lines[0])
    data, findings = struct.pack(order + "QQ", TRANSCRIPT_MAGIC, 1), stated_findings(lines[0], 0)
    for line in lines[1:]:
        findings += stated_findings(line, len(data))
        data += encode_entry(line, order)
    return data, findings


def as_gzip(data: bytes, checksum_error: int) -> bytes:
    """One stored block, which no version of zlib writes differently."""
    block = struct.pack("<BHH", 1, len(data), len(data) ^ 0xFFFF) + data
    trailer = struct.pack("<II", zlib.crc32(data) ^ checksum_error, len(data))
    return b"\x1f\x8b\x08" + bytes(6) + b"\xff" + block + trailer


def encode_case(source: list[bytes], encode: Encoder) -> Case:
    """`encode` turns lines of the text form into bytes."""
    about, *lines = map(json.loads, source)
    is_buffer = lines[0]["type"] == "buffer"
    data, findings = encode_buffer(lines, encode) if is_buffer else encode_transcript(lines)
    data = data[: lines[0].get("keep")]
    if "#compression" in about:
        data = as_gzip(data, lines[0].get("checksum_error", 0))
    return data, findings
