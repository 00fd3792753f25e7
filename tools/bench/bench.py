"""Runs the benchmarks and prints a table or JSON. `tools/dev bench` builds what it needs."""

import argparse
import json
import os
import platform
import re
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from live import live_tables, measure_live
from measure import Command, callgrind, run, spread, with_range

WORKLOADS = ("dense", "mixed", "inline")
Result = dict[str, Any]
Row = dict[str, str]


def cpu_and_wall_seconds(command: Command) -> tuple[float, float]:
    start = time.perf_counter()
    child = os.posix_spawnp(
        str(command[0]),
        list(map(str, command)),
        os.environ,
        file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)],
    )
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        sys.exit(f"bench: {command[0]} failed")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start


def speeds(commands: list[Command], size: int, rounds: int) -> list[Result]:
    """MB/s of each command. They take turns, so that a change in load hits them alike."""
    times = [[cpu_and_wall_seconds(command) for command in commands] for _ in range(rounds + 1)]
    return [
        {
            "mb_per_cpu_second": spread([size / 1e6 / max(cpu, 1e-6) for cpu, _ in column]),
            "mb_per_wall_second": spread([size / 1e6 / wall for _, wall in column]),
        }
        for column in zip(*times[1:], strict=True)
    ]


def lint(fxtlint: Path, trace: Path, folder: Path) -> tuple[int, int]:
    """The record count, and the peak memory in KiB. A finding of any severity ends the run."""
    peak = folder / "peak"
    # A child of Python would inherit Python's peak.
    output = run(["time", "-f", "%M", "-o", peak, fxtlint, "--notes", "--format", "json", trace])
    report = json.loads(output)["files"][0]
    if report["findings"]:
        sys.exit(f"bench: the workload has a finding: {report['findings'][0]}")
    return report["records"], int(peak.read_text())


def measure_reader(options: argparse.Namespace, folder: Path, workload: str) -> Result:
    fxtlint = options.build / "tools/fxtlint/fxtlint"
    trace = folder / "trace.fxt"

    def generate(size: str) -> tuple[int, int]:
        run(
            [
                options.build / "tools/bench/make-workload",
                "--workload",
                workload,
                "--size",
                size,
                "--seed",
                options.seed,
                "--output",
                trace,
            ]
        )
        return lint(fxtlint, trace, folder)

    # The difference between two sizes leaves out the start-up.
    (few, small), (many, large) = [
        (generate(size)[0], callgrind(folder, [fxtlint, trace])[-1]) for size in ("1M", "9M")
    ]
    records, peak = generate(options.size)
    size = trace.stat().st_size
    cat, checked = speeds([["cat", trace], [fxtlint, trace]], size, options.rounds)
    return {
        "workload": workload,
        "bytes": size,
        "records": records,
        "cat": cat,
        "fxtlint": checked,
        "instructions_per_record": (large - small) / (many - few),
        "peak_kib": peak,
    }


def measure_readers(options: argparse.Namespace, folder: Path) -> list[Result]:
    return [measure_reader(options, folder, name) for name in options.workload or WORKLOADS]


def measure_writers(options: argparse.Namespace, folder: Path) -> list[Result]:
    command = [options.build / "tools/bench/bench-writers", "--scratch", folder / "trace"]
    results: list[Result] = json.loads(
        run([*command, "--events", options.events, "--rounds", options.rounds])
    )

    def count(events: int) -> list[tuple[int, int]]:
        counted = [*command, "--events", events, "--rounds", 1, "--no-warm-up"]
        counts = callgrind(
            folder, counted, "--toggle-collect=run_measured", "--dump-after=run_measured"
        )
        return list(
            zip([case["events"] for case in json.loads(run(counted))], counts[:-1], strict=True)
        )

    # The difference between two lengths leaves out the preparation.
    for result, (few, small), (many, large) in zip(results, count(1000), count(21000), strict=True):
        result["ns_per_event"] = spread(result["ns_per_event"])
        result["instructions_per_event"] = (large - small) / (many - few)
    return results


def reader_row(result: Result) -> Row:
    return {
        "Workload": result["workload"],
        "Bytes/record": f"{result['bytes'] / result['records']:.1f}",
        "cat MB/s": with_range(result["cat"]["mb_per_cpu_second"], 0),
        "fxtlint MB/s": with_range(result["fxtlint"]["mb_per_cpu_second"], 0),
        "Instructions/record": f"{result['instructions_per_record']:.1f}",
        "Peak MiB": f"{result['peak_kib'] / 1024:.1f}",
    }


def writer_row(result: Result) -> Row:
    return {
        "Path": result["path"],
        "Arguments": str(result["arguments"]),
        "Clock": "yes" if result["clock"] else "no",
        "To": result["sink"],
        "ns/event": with_range(result["ns_per_event"], 1),
        "Instructions/event": f"{result['instructions_per_event']:.1f}",
    }


def print_table(rows: list[Row]) -> None:
    widths = {key: max(len(key), *(len(row[key]) for row in rows)) for key in rows[0]}
    for row in [{key: key for key in widths}, *rows]:
        print("  ".join(row[key].ljust(width) for key, width in widths.items()).rstrip())


def processor() -> str:
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    found = re.search(r"^model name\s*: (.*)", text, re.MULTILINE)
    return found[1] if found else platform.machine()


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/dev bench")
    parser.add_argument(
        "suite",
        nargs="?",
        choices=("readers", "writers", "live"),
        help="default: readers and writers",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument("--rounds", type=positive, default=9, help="timed runs after the warm-up")
    parser.add_argument("--events", type=positive, default=500000, help="in a writer's round")
    parser.add_argument("--size", default="256M", help="of a reader's workload")
    parser.add_argument("--seed", type=int, default=1, help="of the workloads")
    parser.add_argument("--workload", action="append", choices=WORKLOADS, help="default: all")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    return parser.parse_args()


def measure(name: str, options: argparse.Namespace, folder: Path) -> tuple[object, list[list[Row]]]:
    """The results, and their tables."""
    if name == "live":
        result = measure_live(options.build, options.rounds, folder)
        return result, live_tables(result)
    results = (measure_readers if name == "readers" else measure_writers)(options, folder)
    return results, [list(map(reader_row if name == "readers" else writer_row, results))]


def main() -> None:
    options = parse_options()
    report: Result = {"version": 1, "processor": processor(), "rounds": options.rounds}
    for name in [options.suite] if options.suite else ["readers", "writers"]:
        with tempfile.TemporaryDirectory(dir=options.build) as folder:
            report[name], tables = measure(name, options, Path(folder))
        if not options.json:
            print(f"{name} on {report['processor']}: median (range) of {options.rounds}")
            for table in tables:
                print_table(table)
    if options.json:
        print(json.dumps(report, indent=1))


main()
