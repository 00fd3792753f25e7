"""Times fxtlint beside Babeltrace on CTF traces: ctf_speed.py FXTLINT [FOLDER... | --versions]

Without a folder it writes two workloads, laid out as LTTng-UST and barectf do it. With --versions
it counts the instructions for their streams under the metadata of CTF 1.8, and then of CTF 2.
"""

import json
import random
import re
import resource
import statistics
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

EVENTS = 4_000_000
COUNTED_EVENTS = 400_000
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
Json = dict[str, Any]


def unsigned(bits: int, *roles: str) -> Json:
    layout = {"length": bits, "alignment": 8, "byte-order": "little-endian"}
    return {"type": "fixed-length-unsigned-integer", **layout, "roles": roles}


def structure(**members: Json) -> Json:
    listed = [{"name": name, "field-class": member} for name, member in members.items()]
    return {"type": "structure", "member-classes": listed}


def in_ctf_2(workload: str) -> str:
    """What METADATA says."""
    time, number = "default-clock-timestamp", "event-record-class-id"
    long_header = structure(id=unsigned(64, number), timestamp=unsigned(64, time))
    scopes = {"event-record-header-field-class": long_header}
    if workload == "lttng":
        compact = structure(timestamp=unsigned(32, time))
        extended = structure(id=unsigned(32, number), timestamp=unsigned(64, time))
        options = [
            {"selector-field-ranges": [[0, 65534]], "field-class": compact},
            {"selector-field-ranges": [[65535, 65535]], "field-class": extended},
        ]
        rest = {"type": "variant", "selector-field-location": {"path": ["id"]}, "options": options}
        name = {"type": "static-length-string", "length": 17}
        scopes = {
            "event-record-header-field-class": structure(id=unsigned(16, number), v=rest),
            "event-record-common-context-field-class": structure(
                vpid=unsigned(32), vtid=unsigned(32), procname=name
            ),
        }
    scopes["packet-context-field-class"] = structure(
        timestamp_begin=unsigned(64, time),
        timestamp_end=unsigned(64, "packet-end-default-clock-timestamp"),
        content_size=unsigned(64, "packet-content-length"),
        packet_size=unsigned(64, "packet-total-length"),
    )
    counted = {"length-field-location": {"path": ["count"]}, "element-field-class": unsigned(16)}
    payloads = {
        "begin": structure(item=unsigned(32), label={"type": "null-terminated-string"}),
        "end": structure(item=unsigned(32), result=unsigned(64)),
        "sample": structure(count=unsigned(32), values={"type": "dynamic-length-array", **counted}),
    }
    header = structure(magic=unsigned(32, "packet-magic-number"))
    fragments: list[Json] = [
        {"type": "preamble", "version": 2},
        {"type": "trace-class", "packet-header-field-class": header},
        {"type": "clock-class", "id": "c", "frequency": 1000000000},
        {"type": "data-stream-class", "default-clock-class-id": "c", **scopes},
    ]
    fragments += [
        {"type": "event-record-class", "id": index, "name": event, "payload-field-class": payload}
        for index, (event, payload) in enumerate(payloads.items())
    ]
    return "".join(f"\x1e{json.dumps(fragment, indent=2)}\n" for fragment in fragments)


def write_workload(
    folder: Path, scopes: str, header: Callable[[int, int], bytes], packet_bytes: int, events: int
) -> Path:
    draw = random.Random(1)
    payloads = [(0, b"item" + b"label"[:length] * 3 + b"\0") for length in range(4)]
    payloads += [(1, bytes(12))] * 4
    payloads += [(2, struct.pack("<I", count) + bytes(2 * count)) for count in range(4)]
    folder.mkdir()
    (folder / "metadata").write_text(METADATA % scopes, encoding="utf-8")
    with (folder / "stream").open("wb") as stream:
        time = 0
        while time < events:
            begin, content = time, bytearray()
            while len(content) < packet_bytes - 100 and time < events:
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


def write_workloads(scratch: str, events: int) -> list[Path]:
    short, long = struct.Struct("<HI25x"), struct.Struct("<QQ")
    return [
        write_workload(Path(scratch, "lttng"), LTTNG, short.pack, 1 << 19, events),
        write_workload(Path(scratch, "barectf"), BARECTF, long.pack, 512, events),
    ]


def instructions(fxtlint: str, folder: Path) -> int:
    counter = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
    done = subprocess.run([*counter, fxtlint, folder], check=True, capture_output=True, text=True)
    if f"ok: {COUNTED_EVENTS} events" not in done.stdout:
        raise SystemExit(done.stdout)
    return int(re.findall(r"Collected : (\d+)", done.stderr)[0])


def compare_versions(fxtlint: str, scratch: str) -> None:
    print("| Layout | CTF 1.8 | CTF 2 |\n| --- | --- | --- |")
    for folder in write_workloads(scratch, COUNTED_EVENTS):
        old = instructions(fxtlint, folder) / COUNTED_EVENTS
        (folder / "metadata").write_text(in_ctf_2(folder.name), encoding="utf-8")
        new = instructions(fxtlint, folder) / COUNTED_EVENTS
        print(f"| {folder.name} | {old:.1f} | {new:.1f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[2:] == ["--versions"]:
            compare_versions(sys.argv[1], scratch)
            return
        folders = [Path(name) for name in sys.argv[2:]] or write_workloads(scratch, EVENTS)
        print("| Trace | Events | fxtlint | Babeltrace | Ratio |\n| --- | --- | --- | --- | --- |")
        for folder in folders:
            compare(sys.argv[1], folder)


if __name__ == "__main__":
    main()
