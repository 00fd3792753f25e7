"""Assembles the apitrace corpus from its sources (see docs/corpus.md)."""

import hashlib
import re
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from manifest import Files, verdict_of

TAG_LISTS = (
    "enter leave",
    "end arg return thread backtrace flags",
    """null false true negative uint float double string blob enum bitmask array struct pointer
    pair wide""",
    "end module function file line offset",
)
TAGS = {word: tag for words in TAG_LISTS for tag, word in enumerate(words.split())}
REALS = {"f32": "<f", "f64": "<d"}
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|\S+')
SEVERITIES = ("error", "warning")


def varint(number: int) -> bytes:
    low = number & 0x7F
    return bytes([low]) if number == low else bytes([low | 0x80]) + varint(number >> 7)


# Each container stores its data as it is, so that no compressor's version changes a case. Each
# returns the file up to the data's last byte, and what follows.
def snappy(chunks: list[bytes]) -> tuple[bytes, bytes]:
    literal_with_two_length_bytes = bytes([61 << 2])
    file = b"at"
    for chunk in filter(None, chunks):
        head = (
            varint(len(chunk)) + literal_with_two_length_bytes + struct.pack("<H", len(chunk) - 1)
        )
        file += struct.pack("<I", len(head + chunk)) + head + chunk
    return file, b""


def gzip(chunks: list[bytes]) -> tuple[bytes, bytes]:
    data = b"".join(chunks)
    head = bytes.fromhex("1f8b 08 00 00000000 00 03")
    last_stored_block = struct.pack("<BHH", 1, len(data), len(data) ^ 0xFFFF)
    return head + last_stored_block + data, struct.pack("<II", zlib.crc32(data), len(data))


def zstd(chunks: list[bytes]) -> tuple[bytes, bytes]:
    head = bytes.fromhex("28b52ffd 00 50")
    return b"".join(
        head + (len(chunk) << 3 | 1).to_bytes(3, "little") + chunk for chunk in chunks
    ), b""


def brotli(chunks: list[bytes]) -> tuple[bytes, bytes]:
    data = b"".join(chunks)
    window_of_24_bits, uncompressed, last_and_empty = 0xF, 1 << 23, b"\3"
    head = window_of_24_bits | (len(data) - 1) << 7 | uncompressed
    return head.to_bytes(3, "little") + data, last_and_empty


def bare(chunks: list[bytes]) -> tuple[bytes, bytes]:
    return b"".join(chunks), b""


CONTAINERS: dict[str, Callable[[list[bytes]], tuple[bytes, bytes]]] = {
    container.__name__: container for container in (snappy, gzip, zstd, brotli, bare)
}


@dataclass
class Case:
    keys: dict[str, str] = field(default_factory=dict)
    data: bytes = b""
    edges: list[int] = field(default_factory=list)
    cut: int | None = None
    findings: list[dict[str, object]] = field(default_factory=list)

    def add(self, token: str, record: int) -> None:
        kind, _, rest = token.partition(":")
        if token.startswith('"'):
            text = token[1:-1].encode().decode("unicode_escape").encode("latin-1")
            self.data += varint(len(text)) + text
        elif kind in SEVERITIES:
            rule, _, call = rest.partition("@")
            finding = {"severity": kind, "rule": rule, "record": record, "offset": len(self.data)}
            self.findings.append(finding | ({"call": int(call)} if call else {}))
        elif kind in REALS:
            self.data += struct.pack(REALS[kind], float(rest))
        elif kind == "hex":
            self.data += bytes.fromhex(rest)
        elif token == "CHUNK":
            self.edges.append(len(self.data))
        elif token == "CUT":
            self.cut = len(self.data)
        else:
            self.data += varint(TAGS[token] if token in TAGS else int(token, 0))

    def file(self) -> bytes:
        edges = [0, *self.edges, len(self.data)]
        chunks = [self.data[start:end] for start, end in pairwise(edges)]
        body, trailer = CONTAINERS[self.keys.get("container", "snappy")](chunks)
        if self.cut is not None:
            return body[: len(body) - (len(self.data) - self.cut)]
        return body + trailer + bytes.fromhex(self.keys.get("append", ""))


def parse(source: Path) -> Case:
    case = Case()
    record = 0
    for line in source.read_text(encoding="utf-8").splitlines():
        if key := re.fullmatch(r"(\w+): (.*)", line):
            case.keys[key[1]] = key[2]
            continue
        record = record if line.startswith(" ") else len(case.data)
        for token in TOKEN.findall(line):
            if not token.startswith("#"):
                case.add(token, record)
    return case


def build_case(source: Path, seeds: Path, files: Files) -> dict[str, object]:
    """Adds the case's trace, and returns its entry in the manifest."""
    case = parse(source)
    trace = files[source.with_suffix(".trace")] = case.file()
    if "seed" in case.keys:
        files[seeds / f"apitrace-{case.keys['seed']}.bin"] = case.data
    verdict = verdict_of(case.findings)
    if not source.name.startswith(verdict + "-"):
        raise ValueError(f"the name must start with the verdict, {verdict}")
    entry: dict[str, object] = {"name": source.stem, "description": case.keys["description"]}
    entry |= {key: case.keys[key] for key in ("triggers", "near_miss_of") if key in case.keys}
    if (container := case.keys.get("container", "snappy")) != "bare":
        entry["compression"] = container
    return entry | {
        "verdict": verdict,
        "source": source.name,
        "trace": source.stem + ".trace",
        "size": len(trace),
        "sha256": hashlib.sha256(trace).hexdigest(),
        "records": int(case.keys["calls"]),
        "findings": case.findings,
    }
