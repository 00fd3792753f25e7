"""CTF through both programs: the conversion, the samples, and Babeltrace as a second opinion.

Usage: test_ctf.py FXTLINT FXTTOOL MAKE_CTF CLASS. Exits with 77 if every test was skipped.
"""

import json
import math
import os
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FXTLINT, FXTTOOL, MAKE_CTF = (os.path.abspath(path) for path in sys.argv[1:4])
CORPUS = Path(__file__).resolve().parents[3] / "corpus" / "ctf"
SAMPLES = os.environ.get("FXTLINT_SAMPLES")
ALL_TRIALS = bool(os.environ.get("FXTLINT_ALL_TRIALS"))
INVENTED = "2000000000"
Record = dict[str, Any]
Leaves = list[tuple[str, Any]]

START = """/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 32; signed = true; } := i32;
typealias integer { size = 64; } := u64;
trace { major = 1; minor = 8; byte_order = le; };
"""
IDS = "event.context := struct { i32 _vpid; i32 _vtid; };"
PAIR = {"f_entry": "", "f_exit": ""}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def value_of(argument: Record) -> Any:
    return argument["value"] if argument["type"] in ("string", "double") else int(argument["value"])


def arguments_of(record: Record) -> Leaves:
    leaves = [(argument["name"], value_of(argument)) for argument in record["args"]]
    if leaves and leaves[-1][0] == "(more)":
        leaves += json.loads(leaves.pop()[1], object_pairs_hook=list)
    return leaves


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)
        self.output = self.scratch / "out.fxt"
        self.messages = ""

    def convert(self, folder: Path, status: int = 0) -> list[Record]:
        """The output must also pass the strictest check."""
        done = run(FXTTOOL, "convert", folder, "-o", self.output)
        self.messages = done.stderr
        self.assertEqual(done.returncode, status, done.stderr)
        linted = run(FXTLINT, "--strict", self.output)
        self.assertEqual(linted.returncode, 0, linted.stdout)
        return [json.loads(line) for line in run(FXTTOOL, "dump", self.output).stdout.splitlines()]


def events_of(records: list[Record]) -> list[Record]:
    return [record for record in records if "category" in record]


def pack(time: int, number: int, *fields: int | str) -> bytes:
    return struct.pack("<QB", time, number) + b"".join(
        field.encode() + b"\0" if isinstance(field, str) else struct.pack("<i", field)
        for field in fields
    )


def slices_of(records: list[Record]) -> list[tuple[int, int]]:
    """Pairs each end with the latest begin of its tid, as a viewer does."""
    begins: dict[str, list[int]] = {}
    slices = []
    for record in records:
        if record["type"] == "duration_begin":
            begins.setdefault(record["tid"], []).append(int(record["ts"]))
        elif record["type"] == "duration_end":
            slices.append((begins[record["tid"]].pop(), int(record["ts"])))
    return sorted(slices)


def packet(number: int, events: bytes, discarded: int = 0) -> bytes:
    """One of a trace that `make_session` describes."""
    head = struct.pack("<I17x", 0xC1FC1FC1)
    return head + struct.pack("<QBBB", 8 * (32 + len(events)), number, discarded, 0) + events


def unruly_trace(seed: int, count: int) -> tuple[str, bytes]:
    """A valid trace without packets, whose times and values may look like damage."""
    draw = random.Random(seed)
    width, first_id = draw.choice((1, 2, 3, 4, 4)), draw.choice((0, 0, 1, 32))
    wrap = 256**width
    classes = [
        [(draw.choice((0, 1, 2, 4, 8)), draw.randrange(4)) for _ in range(draw.randrange(4))]
        for _ in range(draw.choice((1, 2, 30, 200)))
    ]
    metadata = f"""{START}stream {{ event.header := struct {{
        integer {{ size = {8 * width}; }} timestamp; u8 id; }}; }};"""
    for number, fields in enumerate(classes, first_id):
        types = (f"integer {{ size = {8 * size}; }}" if size else "string" for size, _ in fields)
        members = "".join(f"{each} f{index};" for index, each in enumerate(types))
        metadata += f"event {{ name = e; id = {number}; fields := struct {{ {members} }}; }};"
    period, leaps = draw.choice((1, 256, wrap // 2, wrap - 1)), draw.choice((0, 0.02, 0.2, 1))
    time, stream = 0, b""
    for _ in range(count):
        usual = period if seed % 2 else draw.randrange(50)
        time += draw.randrange(wrap) if draw.random() < leaps else usual
        number = draw.randrange(len(classes))
        stream += (time % wrap).to_bytes(width, "little") + bytes([first_id + number])
        for size, kind in classes[number]:
            value = (bytes(8), draw.randbytes(8), time.to_bytes(8, "little"), b"abc\ndefg")[kind]
            stream += value[:size] if size else (b"", b"a line\n", b"x" * 70, b"y")[kind] + b"\0"
    return metadata, stream


class Conversion(Case):
    def make(self, name: str, text: str, events: dict[str, str], **streams: bytes) -> Path:
        """`text` goes into the stream block, or after it if it starts with a closing brace."""
        folder = self.scratch / name
        folder.mkdir(parents=True)
        blocks = "".join(
            f'event {{ name = "{event}"; id = {number}; fields := struct {{ {fields} }}; }};\n'
            for number, (event, fields) in enumerate(events.items())
        )
        header = "event.header := struct { u64 timestamp; u8 id; };"
        (folder / "metadata").write_text(f"{START}stream {{ {header} {text} }};\n{blocks}")
        for stream, content in streams.items():
            (folder / stream).write_bytes(content)
        return folder

    def make_session(self, name: str, events: dict[str, str], stream: bytes) -> Path:
        context = """packet.context := struct {
            u64 packet_size; u8 packet_seq_num; u8 events_discarded; u8 cpu_id; };"""
        header = """le; uuid = "00000000-0000-0000-0000-000000000000"; packet.header := struct {
            integer { size = 32; } magic; u8 uuid[16]; u8 stream_instance_id; };"""
        metadata = self.make(name, context, events, stream=stream) / "metadata"
        metadata.write_text(metadata.read_text().replace("le;", header))
        return metadata.parent

    def test_one_tid_in_two_processes_is_two_threads(self) -> None:
        stream = pack(10, 0, 1, 7) + pack(20, 0, 7, 7) + pack(30, 1, 1, 7) + pack(100, 1, 7, 7)
        records = self.convert(self.make("t", IDS, PAIR, stream=stream))
        self.assertEqual(slices_of(records), [(10, 30), (20, 100)])
        self.assertEqual(
            [(each["pid"], each["tid"], arguments_of(each)) for each in events_of(records)],
            [("1", "7", []), ("7", INVENTED, [("vtid", 7)])] * 2,
        )

    def test_only_the_traces_of_one_host_share_threads(self) -> None:
        for name, host, stream in (
            ("a", "here", pack(10, 0, 7, 7)),
            ("b", "there", pack(20, 0, 7, 7) + pack(100, 1, 7, 7)),
            ("c", "here", pack(30, 1, 7, 7)),
        ):
            text = f'{IDS} }}; env {{ tracer_name = "lttng-ust"; hostname = "{host}";'
            self.make(f"s/{name}", text, PAIR, stream=stream)
        records = self.convert(self.scratch / "s")
        self.assertEqual(slices_of(records), [(10, 30), (20, 100)])
        self.assertEqual([each["pid"] == "7" for each in events_of(records)], [True, False] * 2)
        self.assertEqual(arguments_of(events_of(records)[1]), [("vpid", 7), ("vtid", 7)])

    def test_a_loss_makes_the_running_thread_unknown(self) -> None:
        events = {"sched_switch": "i32 prev_tid; i32 next_tid;", **PAIR}
        start = pack(10, 0, 0, 100) + pack(20, 1)
        first, later = packet(0, start), pack(30, 2) + pack(40, 0, 300, 400) + pack(50, 1)
        for name, streams, status, tid in (
            ("sound", [first + packet(1, b"") + packet(2, later)], 0, "100"),
            ("cut later", [first + packet(1, later + pack(60, 1))[:-1]], 1, "100"),
            ("rotated", [first, packet(1, b"") + packet(2, later)], 0, "100"),
            ("lost", [first + packet(2, later)], 0, INVENTED),
            ("discarded", [first + packet(1, later, 5)], 0, INVENTED),
            ("bad event", [packet(0, start + pack(25, 9)) + packet(1, later)], 1, INVENTED),
            ("bad packet", [first + b"?" + packet(1, b"")[1:] + packet(2, later)], 1, INVENTED),
            ("hole", [packet(0, start + pack(25, 1))[:-9] + packet(1, later)], 1, INVENTED),
            ("snapshots", [first, packet(5, later)], 0, INVENTED),
        ):
            with self.subTest(name):
                for number, stream in enumerate(streams):
                    self.make_session(f"{name}/{number}", events, stream)
                records = events_of(self.convert(self.scratch / name, status))
                self.assertEqual([each["tid"] for each in records], ["100", tid, "400"])
                self.assertEqual(slices_of(records), [(20, 30)] if tid == "100" else [])

    def test_overlapping_snapshots_count_each_loss_once(self) -> None:
        counters = [(0, 3), (2, 10), (3, 10), (6, 30)]
        packets = [packet(number, pack(number, 0), discarded) for number, discarded in counters]
        for name, count in (("a", 2), ("b", 4), ("c", 4)):
            self.make_session(f"s/{name}", {"e": ""}, b"".join(packets[:count]))
        self.assertEqual(len(events_of(self.convert(self.scratch / "s"))), 4)
        self.assertIn(" 30 events discarded", self.messages)
        self.assertIn(" 3 packets missing", self.messages)

    def test_events_repeat_only_the_start_of_a_large_packet_context(self) -> None:
        context = "packet.context := struct { u64 packet_size; u8 blob[5000]; i32 tid; };"
        stream = b"".join(
            struct.pack("<Q", 8 * 5030)
            + bytes([tid]) * 5000
            + struct.pack("<i", tid)
            + pack(tid, 0) * 2
            for tid in (1, 2)
        )
        events = events_of(self.convert(self.make("t", context, {"e": ""}, stream=stream)))
        for event, tid in zip(events, (1, 1, 2, 2), strict=True):
            self.assertEqual(event["tid"], str(tid))
            kept = [(f"blob.{index}", tid) for index in range(254)]
            self.assertEqual(arguments_of(event), [*kept, ("(omitted)", 5001 - 254)])

    def test_an_interrupt_outlasts_a_switch(self) -> None:
        events = {"isr_enter": "", "isr_exit": "", "thread_switched_in": "i32 thread_id;"}
        stream = pack(10, 2, 1) + pack(20, 0) + pack(40, 2, 2) + pack(50, 1)
        stream += pack(1000, 0) + pack(1020, 2, 1) + pack(1030, 1)
        records = self.convert(self.make("t", "", events, stream=stream))
        self.assertEqual(slices_of(records), [(20, 50), (1000, 1030)])

    def test_one_wild_time_spoils_only_its_own_pair(self) -> None:
        for name, begin, end in (("end", 7, 2**50), ("begin", 2**50, 8), ("low", 7, 1)):
            with self.subTest(name):
                times = [5, 6, begin, end, 10, 11, 12, 13]
                stream = b"".join(pack(time, index % 2) for index, time in enumerate(times))
                records = self.convert(self.make(name, "", PAIR, stream=stream), 1)
                self.assertEqual(slices_of(records), [(5, 6), (10, 11), (12, 13)])

    def test_only_pairs_that_nest_on_a_thread_become_slices(self) -> None:
        names = ["a_begin", "a_end", "syscall_entry_exit", "syscall_exit_exit", "weekend"]
        order = [(1, 7), (0, 7), (0, 8), (2, 7), (3, 7), (2, 8), (1, 8), (3, 8), (4, 7), (1, 7)]
        stream = b"".join(pack(time, id_, 5, tid, "app") for time, (id_, tid) in enumerate(order))
        context = "event.context := struct { i32 _vpid; i32 _vtid; string _procname; };"
        records = self.convert(self.make("t", context, dict.fromkeys(names, ""), stream=stream))
        self.assertEqual(
            [(each["type"], each["name"], each["tid"]) for each in events_of(records)],
            [
                ("instant", "a_end", "7"),
                ("duration_begin", "a", "7"),
                ("duration_begin", "a", "8"),
                ("duration_begin", "syscall_exit", "7"),
                ("duration_end", "syscall_exit", "7"),
                ("instant", "syscall_entry_exit", "8"),
                ("duration_end", "a", "8"),
                ("instant", "syscall_exit_exit", "8"),
                ("instant", "weekend", "7"),
                ("duration_end", "a", "7"),
            ],
        )
        self.assertEqual(
            {(each["pid"], len(each["args"])) for each in events_of(records)}, {("5", 0)}
        )
        self.assertIn("3 events named as an entry or exit", self.messages)

    def test_entries_that_never_exit_do_not_spoil_later_pairs(self) -> None:
        stream = b"".join(pack(time, 0) for time in range(9000)) + pack(9000, 1)
        records = self.convert(self.make("t", "", {"f_entry": "", "f_exit": ""}, stream=stream))
        kinds = [each["type"] for each in events_of(records)]
        self.assertEqual(kinds, ["instant"] * 8999 + ["duration_begin", "duration_end"])

    def test_a_switch_moves_a_system_call_to_another_cpu(self) -> None:
        events = {
            "sched_switch": "string prev_comm; i32 prev_tid; i32 prev_state; "
            "string next_comm; i32 next_tid; i32 next_prio;",
            "syscall_entry_read": "i32 fd;",
            "syscall_exit_read": "i32 ret;",
            "sched_wakeup": "string comm; i32 tid; i32 target_cpu;",
            "lttng_statedump_process_state": "i32 tid; i32 pid; string name;",
        }
        first = pack(10, 0, "idle", 0, 0, "cat", 42, 20) + pack(20, 1, 3)
        first += pack(30, 0, "cat", 42, 1, "idle", 0, 20) + pack(40, 3, "cat", 42, 1)
        second = pack(50, 0, "idle", 0, 0, "cat", 42, 20) + pack(60, 2, -4)
        second += pack(70, 4, 42, 40, "cat")
        context = "packet.context := struct { u8 cpu_id; };"
        records = self.convert(self.make("t", context, events, a=b"\0" + first, b=b"\1" + second))
        switches = [each for each in records if each["type"] == "context_switch"]
        self.assertEqual(
            [(each["cpu"], each["outgoing_tid"], each["incoming_tid"]) for each in switches],
            [(0, "0", "42"), (0, "42", "0"), (1, "0", "42")],
        )
        self.assertEqual([each["outgoing_state"] for each in switches], [1, 3, 1])
        self.assertEqual(dict(arguments_of(switches[0]))["outgoing_weight"], -(2**31))
        wakeups = [each for each in records if each["type"] == "thread_wakeup"]
        self.assertEqual([(each["cpu"], each["tid"]) for each in wakeups], [(1, "42")])
        self.assertEqual(
            [
                (each["type"], each["pid"], each["tid"], arguments_of(each))
                for each in events_of(records)
                if each["name"] == "syscall_read"
            ],
            [
                ("duration_begin", "40", "42", [("cpu_id", 0), ("fd", 3)]),
                ("duration_end", "40", "42", [("cpu_id", 1), ("ret", -4)]),
            ],
        )

    def test_zephyr_has_threads_without_contexts(self) -> None:
        events = {
            "thread_switched_in": "i32 thread_id; string name;",
            "mutex_lock_enter": "",
            "mutex_lock_exit": "",
            "isr_enter": "",
            "isr_exit_to_scheduler": "",
        }
        stream = pack(1, 0, 100, "main") + pack(2, 1) + pack(3, 0, 200, "worker") + pack(4, 3)
        stream += pack(5, 4) + pack(6, 0, 100, "main") + pack(7, 2)
        records = self.convert(self.make("t", "", events, stream=stream))
        self.assertEqual(
            [(each["name"], each["tid"]) for each in records if "duration" in each["type"]],
            [("mutex_lock", "100"), ("isr", INVENTED), ("isr", INVENTED), ("mutex_lock", "100")],
        )
        self.assertEqual(sum(each["type"] == "context_switch" for each in records), 3)

    def test_perf_has_its_threads_in_the_payload(self) -> None:
        ids = "i32 perf_tid; i32 perf_pid;"
        events = {
            "sched:sched_switch": f"{ids} i32 prev_pid; string next_comm; i32 next_pid;",
            "raw_syscalls:sys_enter": f"{ids} i32 id;",
            "raw_syscalls:sys_exit": f"{ids} i32 id;",
            "sched:sched_waking": f"{ids} i32 pid; i32 target_cpu;",
        }
        stream = pack(1, 1, 11, 10, 0) + pack(2, 3, 11, 10, 22, 1) + pack(3, 0, 11, 10, 11, "b", 22)
        stream += pack(4, 1, 22, 20, 7) + pack(5, 2, 11, 10, 0) + pack(6, 2, -1, -1, -1)
        records = self.convert(self.make("t", "", events, stream=stream))
        self.assertEqual(slices_of(records), [(1, 5), (4, 6)])
        self.assertEqual(
            [(r["name"], r["pid"], r["tid"]) for r in records if r["type"] == "duration_end"],
            [("raw_syscalls:sys_0", "10", "11"), ("raw_syscalls:sys_7", "20", "22")],
        )
        self.assertEqual([r["tid"] for r in records if r["type"] == "thread_wakeup"], ["22"])
        self.assertEqual(
            [(r["outgoing_tid"], r["incoming_tid"]) for r in records if "incoming_tid" in r],
            [("11", "22")],
        )
        self.assertNotIn("made up", self.messages)

    def test_functions_are_named_and_paired_by_their_address(self) -> None:
        calls = pack(1, 0, 0x10) + pack(2, 0, 0x20)
        for name, field, exits, ends in (
            ("full", "i32 addr;", pack(3, 1, 0x20) + pack(4, 1, 0x10), ["0x20", "0x10"]),
            ("fast", "", pack(3, 1) + pack(4, 1), ["0x20", "0x10"]),
            ("longjmp", "i32 addr;", pack(4, 1, 0x10), ["0x10"]),
        ):
            events = {"cyg:func_entry": "i32 addr;", "cyg:func_exit": field}
            records = self.convert(self.make(name, "", events, stream=calls + exits))
            slices = [each["name"] for each in records if "duration" in each["type"]]
            self.assertEqual(slices, ends[::-1] + ends)
            self.assertIn("of no known thread", self.messages)

    def test_capitals_do_not_hide_a_pair(self) -> None:
        for entry, leave, stem in (
            ("Region_Enter", "Region_Leave", "Region"),
            ("TaskBegin", "TaskEnd", "Task"),
            ("ENTER_IRQ", "EXIT_IRQ", "IRQ"),
        ):
            folder = self.make(stem, "", {entry: "", leave: ""}, stream=pack(1, 0) + pack(2, 1))
            records = self.convert(folder)
            self.assertEqual([r["name"] for r in records if "duration" in r["type"]], [stem] * 2)

    def test_a_payload_gives_the_time_and_the_thread_if_nothing_else_does(self) -> None:
        fields = "u64 timestamp; i32 thread_id;"
        rows = [(0, 100, 1), (0, 200, 2), (1, 300, 1), (1, 900, 2)]
        stream = b"".join(struct.pack("<BQi", *row) for row in rows)
        folder = self.make("t", "", dict.fromkeys(PAIR, fields), stream=stream)
        text = (folder / "metadata").read_text().replace("u64 timestamp; u8 id", "u8 id")
        (folder / "metadata").write_text(text)
        self.assertEqual(slices_of(self.convert(folder)), [(100, 300), (200, 900)])
        self.assertIn('4 events without a clock, timed by the field "timestamp"', self.messages)
        mapped = "integer { size = 64; map = clock.c.value; } timestamp"
        text = text.replace("u64 timestamp", mapped) + "clock { name = c; freq = 500000000; };"
        (folder / "metadata").write_text(text)
        self.assertEqual(slices_of(self.convert(folder)), [(200, 600), (400, 1800)])

    def test_the_thread_that_is_joined_is_not_the_one_that_waits(self) -> None:
        names = ["thread_switched_in", "thread_join_enter", "thread_join_exit"]
        stream = pack(1, 0, 5) + pack(2, 1, 6) + pack(3, 2, 6)
        folder = self.make("t", "", dict.fromkeys(names, "i32 thread_id;"), stream=stream)
        self.assertEqual({each["tid"] for each in events_of(self.convert(folder))}, {"5"})

    def test_times_stay_in_order_and_apart(self) -> None:
        run_on = [70001000, 70002100, 70003300, 70004200, 70004500, 70005600, 70006700]
        for name, status, times, message in (
            ("error-event-time-restart", 1, run_on, "the time runs on"),
            ("error-wrapped-ring", 1, [30, 40, 50, 60], "has wrapped"),
            ("warning-clock-offset", 0, run_on[:4], ""),
        ):
            events = events_of(self.convert(CORPUS / name, status))
            self.assertEqual([int(each["ts"]) for each in events], times)
            self.assertIn(message, self.messages)

    def test_no_valid_stream_is_taken_for_damaged(self) -> None:
        folders = [self.scratch / str(seed) for seed in range(2000 if ALL_TRIALS else 60)]
        for seed, folder in enumerate(folders):
            folder.mkdir()
            metadata, stream = unruly_trace(seed, 150)
            (folder / "metadata").write_text(metadata)
            (folder / "stream").write_bytes(stream)
        for report in json.loads(run(FXTLINT, "--format=json", *folders).stdout)["files"]:
            self.assertEqual((report["findings"], report["records"]), ([], 150), report["path"])

    def serial(self, events: dict[str, str], stream: bytes) -> Path:
        """A trace with 32 bits of time."""
        metadata = self.make("serial", "", events, stream=stream) / "metadata"
        metadata.write_text(metadata.read_text().replace("u64 time", "integer { size = 32; } time"))
        return metadata.parent

    def test_a_common_class_that_is_not_declared_costs_only_its_own_events(self) -> None:
        draw = random.Random(1)
        payloads = (b"", b"the link is up\n\0", b"\x28" + bytes(40), b"a log line\n\0", bytes(4))
        time, stream, declared = 10**6, b"", []
        for number in [0, 3, *draw.choices(range(5), k=300)]:
            time += draw.randrange(20, 400)
            stream += struct.pack("<IB", time, number) + payloads[number]
            declared += [time] if number < 3 else []
        folder = self.serial({"tick": "", "log": "string s;", "rx": "u8 n; u8 d[n];"}, stream)
        times = [int(event["ts"]) for event in events_of(self.convert(folder, 1))]
        self.assertEqual(times, declared)
        self.assertEqual(set(re.findall(r"\[(ctf-.*)\]", self.messages)), {"ctf-event-id"})

    def test_a_table_of_numbers_is_not_taken_for_events(self) -> None:
        times = [10**6 + 1000 * i + i * i % 300 for i in range(80)]
        events = [struct.pack("<IB", time, 0) + b"ready\0" for time in times]
        table = b"".join(struct.pack("<IBBB", i * 37 % 90, 0, 1 + i % 7, 0) for i in range(20))
        folder = self.serial({"log": "string s;"}, b"".join([*events[:40], table, *events[40:]]))
        kept = [int(event["ts"]) for event in events_of(self.convert(folder, 1))]
        self.assertEqual(kept, times)

    def test_each_cause_is_named(self) -> None:
        for name, words in (
            ("error-stray-text", 'text precedes the events: "*** Booting ***'),
            ("error-stray-text-inside", "20 bytes are dropped, and events go on at byte 48"),
            ("error-packet-magic", 'text is here: "some garbage"'),
            ("error-lost-framing-start", "does not start with an event"),
            ("error-lost-framing-widths", "its timestamp has 64 bits and its id 16"),
            ("error-event-id-salvaged", "no event with id 32; 9 bytes are dropped"),
            ("error-event-time-restart", "the counter restarted"),
        ):
            self.assertIn(words, run(FXTLINT, CORPUS / name).stdout)
        metadata = self.make("t", "", {"e": ""}, stream=pack(1, 0)) / "metadata"
        metadata.write_bytes(b"\xef\xbb\xbf" + metadata.read_bytes().replace(b"major = 1;", b""))
        self.assertEqual(len(events_of(self.convert(metadata.parent, 1))), 1)
        self.assertIn("byte order mark", self.messages)
        self.assertIn("major is missing", run(FXTLINT, metadata.parent).stdout)
        metadata.write_text(metadata.read_text(encoding="utf-8-sig"), encoding="utf-16")
        self.assertEqual(len(events_of(self.convert(metadata.parent, 1))), 1)
        self.assertIn("UTF-16", self.messages)

    def test_each_kind_of_value_is_kept(self) -> None:
        fields = """enum : u8 { idle, busy = 1 ... 9 } state, other;
            variant <state> { u8 idle; struct { u8 load[2]; } busy; } v;
            floating_point { exp_dig = 5; mant_dig = 11; } half[3];
            floating_point { exp_dig = 8; mant_dig = 24; } tiny;
            floating_point { exp_dig = 11; mant_dig = 53; } tinier;
            integer { size = 72; } wide; string text; struct { } none;"""
        stream = pack(1, 0) + bytes([5, 10, 6, 7]) + struct.pack("<3e", -1.5, 2**-24, 0)
        stream += struct.pack("<fd", 2**-140, 2**-1070) + bytes(range(9)) + b"\xff\0"
        records = self.convert(self.make("t", "", {"e": fields}, stream=stream))
        self.assertEqual(
            dict(arguments_of(events_of(records)[0])),
            {
                "state": "busy (5)",
                "other": 10,
                "v.busy.load.0": 6,
                "v.busy.load.1": 7,
                "half.0": -1.5,
                "half.1": 2**-24,
                "half.2": 0,
                "tiny": 2**-140,
                "tinier": 2**-1070,
                "wide": "0x080706050403020100",
                "text": "\\xff",
                "none": "{}",
            },
        )

    def test_traces_merge_by_their_own_clocks_even_before_1970(self) -> None:
        slow = "}; clock { name = c; freq = 1000; offset = -1500;"
        self.make("s/kernel", slow, {"slow": ""}, stream=pack(0, 0) + pack(2000, 0))
        self.make("s/ust/uid", "", {"fast": ""}, stream=pack(7, 0) + pack(2**64 - 1, 0))
        self.assertEqual(
            [
                (each["name"], int(each["ts"]))
                for each in events_of(self.convert(self.scratch / "s"))
            ],
            [("slow", 0), ("fast", 1500000007), ("slow", 2000000000), ("fast", 2**63 - 1)],
        )
        self.assertIn("1500000000 ns are added", self.messages)
        self.assertIn("1 time out of FXT's range", self.messages)
        report = json.loads(run(FXTLINT, "--format=json", self.scratch / "s").stdout)["files"]
        self.assertEqual([(each["format"], each["records"]) for each in report], [("ctf", 4)])

    def test_overlapping_snapshots_give_each_event_once(self) -> None:
        metadata = START.replace(
            "le;",
            'le; uuid = "00000000-0000-0000-0000-000000000000"; '
            "packet.header := struct { u8 uuid[16]; u8 stream_instance_id; };",
        )
        metadata += """stream { packet.context := struct { u8 packet_size; u8 packet_seq_num; };
            event.header := struct { u8 timestamp; }; }; event { name = e; };"""
        for name, numbers in (("one", (0, 1)), ("two", (1, 2))):
            folder = self.scratch / "s" / name
            folder.mkdir(parents=True)
            (folder / "metadata").write_text(metadata)
            packets = (bytes(17) + bytes([168, number, number, number]) for number in numbers)
            (folder / "stream").write_bytes(b"".join(packets))
        times = [each["ts"] for each in events_of(self.convert(self.scratch / "s"))]
        self.assertEqual(times, ["0", "0", "1", "1", "2", "2"])
        self.assertIn("2 events found in several folders", self.messages)

    def test_every_case_of_the_corpus_keeps_its_whole_events(self) -> None:
        for case in json.loads((CORPUS / "manifest.json").read_text(encoding="utf-8"))["cases"]:
            if case["records"] > 0 or case["name"] == "error-syntax":
                with self.subTest(case["name"]):
                    records = self.convert(CORPUS / case["trace"], case["verdict"] == "error")
                    self.assertEqual(len(events_of(records)), case["records"])

    def test_errors_name_their_file(self) -> None:
        self.convert(CORPUS / "error-truncated", 1)
        self.assertIn("cut: byte 16: the file ends", self.messages)
        self.convert(CORPUS / "error-syntax", 1)
        self.assertIn("metadata:4:20: expected", self.messages)

    def test_what_cannot_be_read_gives_status_2_and_no_output(self) -> None:
        for text, reason in (
            ('\x1e{"type": "preamble", "extensions": {"a": {"b": 1}}}', "extension"),
            ("enum <8> e {a};", "proposal"),
        ):
            (self.scratch / reason).mkdir()
            (self.scratch / reason / "metadata").write_text(text)
            for command in ([FXTLINT], [FXTTOOL, "convert", "-o", str(self.output)]):
                done = run(*command, self.scratch / reason)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, f"metadata: .* the .*{reason}")
        (self.scratch / "empty").mkdir()
        done = run(FXTTOOL, "convert", self.scratch / "empty", "-o", self.output)
        self.assertEqual(done.returncode, 2)
        self.assertIn("no CTF trace", done.stderr)
        self.assertFalse(self.output.exists())

    def test_a_trace_whose_metadata_is_lost_is_not_passed_over(self) -> None:
        for name, metadata, reason in (
            ("missing", None, 'no file named "metadata"'),
            ("zeroed", bytes(4096), "the metadata holds only zeros"),
            ("overwritten", b"rubbish", "ctf-metadata-signature"),
        ):
            self.make(f"{name}/ust", "", {"e": ""}, stream=pack(1, 0))
            kernel = self.scratch / name / "kernel"
            kernel.mkdir()
            (kernel / "stream").write_bytes(struct.pack("<II", 0xC1FC1FC1, 7))
            if metadata:
                (kernel / "metadata").write_bytes(metadata)
            for folder in (kernel, kernel.parent):
                done = run(FXTLINT, folder)
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn(reason, done.stdout)
            self.assertEqual(len(events_of(self.convert(kernel.parent, 1))), 1)

    def test_a_stray_stream_does_not_hide_other_traces(self) -> None:
        self.convert(self.make("t", "", {"e": ""}, stream=pack(1, 0)))
        shutil.rmtree(self.scratch / "t")
        (self.scratch / "a").write_bytes(struct.pack("<II", 0xC1FC1FC1, 7))
        self.assertIn("out.fxt: ok", run(FXTLINT, self.scratch).stdout)

    def test_a_linked_trace_is_read_once(self) -> None:
        inside = self.make("session/ust", "", {"e": ""}, stream=pack(1, 0))
        outside = self.make("elsewhere", "", {"f": ""}, stream=pack(2, 0))
        for name, target in (("kernel", outside), ("latest", inside), ("loop", inside.parent)):
            (inside.parent / name).symlink_to(target)
        events = events_of(self.convert(inside.parent))
        self.assertEqual([each["name"] for each in events], ["e", "f"])
        self.assertIn("2 events", run(FXTLINT, inside.parent).stdout)

    def test_one_file_of_a_trace_leads_to_its_folder(self) -> None:
        for name in ("metadata", "whole"):
            done = run(FXTLINT, CORPUS / "error-truncated" / name)
            self.assertIn("one file of a CTF trace", done.stdout)

    def test_the_output_never_joins_the_trace(self) -> None:
        folder = self.make("t", "", {"e": ""}, stream=pack(1, 0))
        self.assertEqual(run(FXTTOOL, "convert", folder, "-o", folder / "stream").returncode, 2)
        self.assertEqual((folder / "stream").read_bytes(), pack(1, 0))


def number(kind: str, length: int, **more: Any) -> Record:
    return {"type": f"fixed-length-{kind}", "length": length, "byte-order": "big-endian", **more}


def structure(**members: Record) -> Record:
    listed = [{"name": name, "field-class": member} for name, member in members.items()]
    return {"type": "structure", "member-classes": listed}


class Version2(Case):
    def make(self, name: str, *fragments: Record, **streams: bytes) -> Path:
        folder = self.scratch / name
        folder.mkdir(parents=True)
        whole = [{"type": "preamble", "version": 2}, *fragments]
        (folder / "metadata").write_text("".join(f"\x1e{json.dumps(each)}\n" for each in whole))
        for stream, content in streams.items():
            (folder / stream).write_bytes(content)
        return folder

    def test_a_byte_order_mark_is_named_and_costs_nothing(self) -> None:
        event = {
            "type": "event-record-class",
            "payload-field-class": structure(n=number("bit-array", 8)),
        }
        metadata = self.make("t", {"type": "data-stream-class"}, event, s=b"ab") / "metadata"
        text = metadata.read_text()
        for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
            metadata.write_text("\ufeff" + text, encoding=encoding)
            self.assertEqual(len(events_of(self.convert(metadata.parent, 1))), 2)
            self.assertIn("byte order mark", self.messages)

    def test_each_type_becomes_its_argument(self) -> None:
        def optional(selector: str) -> Record:
            inner = number("signed-integer", 8)
            location = {"path": [selector]}
            return {"type": "optional", "selector-field-location": location, "field-class": inner}

        flags = {"R": [[2, 2]], "W": [[1, 1]], "ANY": [[0, 2]]}
        option = {"selector-field-ranges": [[-1, -1]], "field-class": number("bit-array", 8)}
        payload = structure(
            yes=number("boolean", 7),
            no=number("boolean", 1),
            there=optional("yes"),
            absent=optional("no"),
            mode=number("bit-map", 4, flags=flags),
            none=number("bit-map", 4, flags=flags),
            half=number("floating-point-number", 16),
            tag={"type": "variable-length-signed-integer", "mappings": {"LOST": [[-1, -1]]}},
            v={
                "type": "variant",
                "selector-field-location": {"path": ["tag"]},
                "options": [option],
            },
            blob={"type": "static-length-blob", "length": 3},
            text={"type": "null-terminated-string", "encoding": "utf-16le"},
            bad={"type": "static-length-string", "length": 8, "encoding": "utf-32be"},
        )
        data = bytes.fromhex("04 fe 58 c100 7f 09 00ff10")
        data += "é\U0001f600\0".encode("utf-16le") + struct.pack(">2I", 0xD800, ord("a"))
        event = {"type": "event-record-class", "id": 3, "payload-field-class": payload}
        folder = self.make("trace", {"type": "data-stream-class"}, event, stream=data)
        (record,) = events_of(self.convert(folder))
        self.assertEqual(record["name"], "(event 3)")
        self.assertEqual(
            {argument["name"]: argument.get("value") for argument in record["args"]},
            {
                "yes": True,
                "no": False,
                "there": -2,
                "absent": None,
                "mode": "R|ANY (0x5)",
                "none": "0x8",
                "half": -2.5,
                "tag": "LOST (-1)",
                "v": 9,
                "blob": "00ff10",
                "text": "é\U0001f600",
                "bad": "\\ud800a",
            },
        )

    def test_clocks_without_a_common_origin_are_pointed_out(self) -> None:
        boot = {"name": "boot", "uid": "1"}
        header = structure(t=number("unsigned-integer", 8, roles=["default-clock-timestamp"]))
        stream = {"default-clock-class-id": "c", "event-record-header-field-class": header}
        cases: list[tuple[Record, Record, bool]] = [
            ({"origin": "unix-epoch"}, {"origin": "unix-epoch", "uid": "2"}, False),
            ({"origin": boot}, {"origin": boot, "uid": "2"}, False),
            ({"uid": "1"}, {"uid": "1"}, False),
            ({"uid": "1"}, {"uid": "2"}, True),
            ({"origin": boot}, {"origin": {**boot, "uid": "2"}}, True),
            ({"origin": boot}, {"origin": "unix-epoch"}, True),
        ]
        for index, (first, second, differ) in enumerate(cases):
            for name, clock in (("a", first), ("b", second)):
                offset = {"offset-from-origin": {"seconds": 2, "cycles": 1}}
                self.make(
                    f"{index}/{name}",
                    {"type": "clock-class", "id": "c", "frequency": 10, **offset, **clock},
                    {"type": "data-stream-class", **stream},
                    {"type": "event-record-class"},
                    stream=b"\x04",
                )
            events = events_of(self.convert(self.scratch / str(index)))
            self.assertEqual([int(event["ts"]) for event in events], [2_500_000_000] * 2)
            self.assertEqual("no common origin" in self.messages, differ, index)

    def test_files_whose_first_packets_were_open_at_once_are_two_streams(self) -> None:
        def role(name: str) -> Record:
            return number("unsigned-integer", 64, roles=[name])

        context = structure(
            begin=role("default-clock-timestamp"),
            end=role("packet-end-default-clock-timestamp"),
            number=role("packet-sequence-number"),
        )
        header = structure(id=role("data-stream-id"))
        stream = {"default-clock-class-id": "c", "packet-context-field-class": context}
        for second_number, status in ((0, 0), (1, 1)):
            folder = self.make(
                str(second_number),
                {"type": "trace-class", "packet-header-field-class": header},
                {"type": "clock-class", "id": "c", "frequency": 1},
                {"type": "data-stream-class", **stream},
                a=struct.pack(">4Q", 0, 1, 9, 0),
                b=struct.pack(">4Q", 0, 2, 8, second_number),
            )
            self.assertEqual(run(FXTLINT, "--strict", folder).returncode, status)


def sample_rows(version: str = "ctf") -> Iterator[tuple[Path, str, str]]:
    if not SAMPLES:
        raise unittest.SkipTest("FXTLINT_SAMPLES is not set")
    for line in (Path(SAMPLES) / version / "expected.tsv").read_text().splitlines()[1:]:
        name, verdict, count = line.split("\t")[:3]
        yield Path(SAMPLES) / version / name, verdict, count


class Samples(Case):
    def test_each_has_its_verdict_and_count(self) -> None:
        rows = [*sample_rows(), *sample_rows("ctf2")]
        reports = json.loads(run(FXTLINT, "--format=json", *(row[0] for row in rows)).stdout)
        for (folder, verdict, count), report in zip(rows, reports["files"], strict=True):
            with self.subTest(folder.name):
                self.assertNotIn("failure", report)
                self.assertEqual(report["errors"] > 0, verdict != "no-error")
                self.assertIn(count, ("-", str(report["records"])))

    def test_a_recording_in_ctf_2_has_its_threads_and_slices(self) -> None:
        folder = next(row[0] for row in sample_rows("ctf2") if row[0].name == "lttng-ust-2.16")
        events = events_of(self.convert(folder))
        self.assertEqual(len(events), 1683)
        self.assertEqual(len({event["tid"] for event in events}), 3)
        self.assertEqual(len(slices_of(events)), 404)


TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[^\s,]+')


def printed_leaves(text: str) -> Leaves:
    """The values in Babeltrace's print of a scope, each with the last name before it."""
    leaves: Leaves = []
    tokens = TOKEN.findall(text)
    name = ""
    at = 0
    while at < len(tokens):
        token = tokens[at]
        if token == "(":
            end = tokens.index(")", at)
            number = int(tokens[end - 1], 0)
            known = tokens[at + 1] != "<unknown>"
            leaves.append((name, f"{tokens[at + 1][1:-1]} ({number})" if known else number))
            at = end
        elif tokens[at + 1 : at + 2] == ["="]:
            name = "" if token[0] == "[" else token
            at += 1
        elif token[0] == '"':
            leaves.append((name, re.sub(r"\\(.)", lambda escape: escape[1], token[1:-1])))
        elif token in ("{", "}", "[", "]"):
            name = ""
        else:
            is_integer = re.fullmatch(r"-?[0-9]+|0x[0-9A-F]+", token) and token != "-0"
            leaves.append((name, int(token, 0) if is_integer else float(token)))
        at += 1
    return leaves


def is_same(ours: Any, printed: Any) -> bool:
    """Babeltrace prints six digits of a float, and a negative hexadecimal as its low bits."""
    if ours == "" and isinstance(printed, str):
        return True  # for an empty text, Babeltrace 2.0 prints what an earlier event had there
    if isinstance(ours, float) or isinstance(printed, float):
        return math.isclose(float(ours), printed, rel_tol=1e-5)
    if isinstance(ours, str) and isinstance(printed, int):
        return ours == hex(printed)
    return bool(
        ours == printed
        or (isinstance(ours, int) and ours < 0 and printed in (ours % 2**32, ours % 2**64))
    )


@unittest.skipUnless(shutil.which("babeltrace2"), "babeltrace2 is not installed")
class Babeltrace(Case):
    slack_ns = 0

    def compare(self, folder: Path) -> int:
        """Returns the number of events that agree, or -1 if Babeltrace fails."""
        # Naming an empty field leaves out the host name, which may span lines.
        options = ["--clock-seconds", "--no-delta", "--names=all", "--fields=callsite"]
        printed = run("babeltrace2", *options, folder)
        if printed.returncode != 0:
            return -1
        lines = printed.stdout.splitlines()
        names: dict[str, str] = {}
        count = 0
        for record in self.convert(folder):
            if record["type"] == "kernel_object" and record["object_type"] == 2:
                names[record["koid"]] = record["name"]
            if "category" in record or record["type"] == "context_switch":
                self.compare_event(record, names.get(record.get("tid", "")), lines[count])
                count += 1
        self.assertEqual(count, len(lines))
        return count

    def compare_event(self, record: Record, thread_name: str | None, line: str) -> None:
        head, *scopes = re.split(
            r", (?:stream\.\w+\.context|event\.context|event\.fields) = ", line
        )
        self.assertEqual(
            record.get("category", "sched_switch"), head.rpartition("name = ")[2].rstrip(", ")
        )
        time = re.match(r"timestamp = (\d+)\.(\d{9})", head)
        if time:
            difference = abs(int(record["ts"]) - int(time[1] + time[2]))
            self.assertLessEqual(difference, self.slack_ns, line)
        ours = [leaf for leaf in arguments_of(record) if leaf[1] not in ("[]", "{}")]
        ours = ours[2:] if record["type"] == "context_switch" else ours
        theirs = [printed_leaves(scope) for scope in scopes]
        cpu = [leaf for scope in theirs[:1] for leaf in scope if leaf[0] == "cpu_id"]
        carried = {"procname": thread_name}
        for key in ("pid", "tid"):
            carried[key] = carried["v" + key] = record.get(key)
        present = {name for name, _ in ours}
        wanted = cpu + [
            (name, value)
            for number, scope in enumerate(reversed(theirs))
            for name, value in scope
            if (name, value) not in cpu
            and (number == 0 or name in present or carried.get(name) != str(value))
        ]
        if ours and ours[-1][0] == "(omitted)":
            self.assertGreaterEqual(len(ours) - 1 + ours.pop()[1], len(wanted))
            wanted = wanted[: len(ours)]
        self.assertEqual(len(ours), len(wanted), f"{ours}\n{line}")
        for (path, value), (name, other) in zip(ours, wanted, strict=True):
            same_name = path.partition("#")[0].endswith(name)
            self.assertTrue(same_name and is_same(value, other), f"{path}: {value}\n{line}")

    def test_random_traces_agree(self) -> None:
        self.slack_ns = 1  # Babeltrace converts the cycles of a 1 MHz clock through a double
        folder = self.scratch / "trace"
        folder.mkdir()
        for seed in range(500 if ALL_TRIALS else 20):
            with self.subTest(seed):
                self.assertEqual(run(MAKE_CTF, str(seed), "30", folder).returncode, 0)
                self.assertEqual(self.compare(folder), 30)

    def test_the_samples_agree(self) -> None:
        agreed = []
        for folder, verdict, count in sample_rows():
            if (
                verdict == "no-error"
                and count.isdigit()
                and 0 < int(count) < (10**6 if ALL_TRIALS else 3001)
            ):
                with self.subTest(folder.name):
                    agreed.append(self.compare(folder))
                    if agreed[-1] < 0:
                        print("Babeltrace fails on", folder.name)
        counts = [count for count in agreed if count > 0]
        print(f"{len(counts)} samples agree, with {sum(counts)} events")
        self.assertLessEqual(agreed.count(-1), len(agreed) // 10)


if __name__ == "__main__":
    result = unittest.main(argv=[sys.argv[0], *sys.argv[4:]], exit=False).result
    sys.exit(77 if len(result.skipped) == result.testsRun else not result.wasSuccessful())
