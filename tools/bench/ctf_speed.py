"""Times fxtlint beside Babeltrace on CTF traces: ctf_speed.py FXTLINT [FOLDER...]

Without a folder it writes two workloads, laid out as LTTng-UST and barectf do it.
"""

import json
import random
import resource
import statistics
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

EVENTS = 4_000_000
ROUNDS = 5
METADATA = """/* CTF 1.8 */
typealias integer { size = 8; encoding = UTF8; } := char;
typealias integer { size = 16; } := u16;
typealias integer { size = 32; } := u32;
typealias integer { size = 64; } := u64;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };
clock { name = c; freq = 1000000000; };
stream {
    packet.context := struct {
        u64 timestamp_begin; u64 timestamp_end; u64 content_size; u64 packet_size; };
    %s
};
event { name = begin; id = 0; fields := struct { u32 item; string label; }; };
event { name = end; id = 1; fields := struct { u32 item; u64 result; }; };
event { name = sample; id = 2; fields := struct { u32 count; u16 values[count]; }; };
"""
LTTNG = """event.header := struct {
        enum : u16 { compact = 0 ... 65534, extended } id;
        variant <id> {
            struct { u32 timestamp; } compact; struct { u32 id; u64 timestamp; } extended; } v; };
    event.context := struct { u32 vpid; u32 vtid; char procname[17]; };"""
BARECTF = "event.header := struct { u64 id; u64 timestamp; };"


def write_workload(
    folder: Path, scopes: str, header: Callable[[int, int], bytes], packet_bytes: int
) -> Path:
    draw = random.Random(1)
    payloads = [(0, b"item" + b"label"[:length] * 3 + b"\0") for length in range(4)]
    payloads += [(1, bytes(12))] * 4
    payloads += [(2, struct.pack("<I", count) + bytes(2 * count)) for count in range(4)]
    folder.mkdir()
    (folder / "metadata").write_text(METADATA % scopes, encoding="utf-8")
    with (folder / "stream").open("wb") as stream:
        time = 0
        while time < EVENTS:
            begin, content = time, bytearray()
            while len(content) < packet_bytes - 100 and time < EVENTS:
                time += 1
                number, payload = draw.choice(payloads)
                content += header(number, time) + payload
            sizes = 8 * (36 + len(content)), 8 * packet_bytes
            head = struct.pack("<I4Q", 0xC1FC1FC1, begin, time, *sizes)
            stream.write((head + content).ljust(packet_bytes, b"\0"))
    return folder


def cpu_seconds(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(fxtlint: str, folder: Path) -> None:
    report = subprocess.run([fxtlint, "--format=json", folder], check=True, capture_output=True)
    events = json.loads(report.stdout)["files"][0]["records"]
    # They take turns, so that a change in load hits them alike.
    rounds = [
        (cpu_seconds(fxtlint, folder), cpu_seconds("babeltrace2", "-o", "dummy", folder))
        for _ in range(ROUNDS)
    ]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"| {folder.name} | {events} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.1f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(name) for name in sys.argv[2:]] or [
            write_workload(Path(scratch, "lttng"), LTTNG, struct.Struct("<HI25x").pack, 1 << 19),
            write_workload(Path(scratch, "barectf"), BARECTF, struct.Struct("<QQ").pack, 512),
        ]
        print("| Trace | Events | fxtlint | Babeltrace | Ratio |\n| --- | --- | --- | --- | --- |")
        for folder in folders:
            compare(sys.argv[1], folder)


if __name__ == "__main__":
    main()
