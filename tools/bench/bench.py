"""Runs the benchmarks and prints a table or JSON. `tools/dev bench` builds what it needs."""

import argparse
import json
import platform
import re
import tempfile
from pathlib import Path

from growth import growth_row, measure_growth
from live import live_tables, measure_live
from readers import WORKLOADS, Result, measure_readers
from readers_report import Row, markdown, reader_tables, write_docs, write_section
from reading import measure_reading, reading_row
from writers import measure_writers, writer_row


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
        choices=("readers", "reading", "growth", "writers", "live", "tracers"),
        help="tracers is writers and live; default: readers and writers",
    )
    parser.add_argument("trace", nargs="*", type=Path, help="to read, after the workloads")
    parser.add_argument("--docs", action="store_true", help="rewrite the manual's tables")
    parser.add_argument("--no-peers", action="store_true", help="leave out the other FXT readers")
    parser.add_argument("--peer", action="append", default=[], help=argparse.SUPPRESS)
    parser.add_argument(
        "--beside",
        nargs=2,
        action="append",
        default=[],
        metavar=("LABEL", "PROGRAM"),
        help="for reading: also count PROGRAM TRACE",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    parser.add_argument("--rounds", type=positive, default=9, help="timed runs after the warm-up")
    parser.add_argument("--events", type=positive, default=500000, help="in a writer's round")
    parser.add_argument("--size", default="256M", help="of a reader's workload")
    parser.add_argument("--seed", type=int, default=1, help="of the workloads")
    parser.add_argument("--workload", action="append", choices=WORKLOADS, help="default: all")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    for path in options.trace:
        if options.suite not in ("readers", "reading") or not path.is_file():
            parser.error(f"{path}: a trace must be a file, and is for readers or reading")
    if options.docs and options.suite not in (None, "readers", "reading"):
        parser.error("--docs is for readers or reading")
    if options.beside and options.suite != "reading":
        parser.error("--beside is for reading alone")
    return options


def measure(name: str, options: argparse.Namespace, folder: Path) -> tuple[object, list[list[Row]]]:
    """The results, and their tables."""
    if name == "live":
        result = measure_live(options.build, options.rounds, folder)
        return result, live_tables(result)
    if name == "growth":
        results = measure_growth(options.build, options.rounds, folder)
        return results, [list(map(growth_row, results))]
    if name == "writers":
        results = measure_writers(options.build, options.events, options.rounds, folder)
        return results, [list(map(writer_row, results))]
    if name == "reading":
        results = measure_reading(options, folder)
        rows = list(map(reading_row, results))
        if options.docs:
            write_section("reading", markdown(rows))
        return results, [rows]
    results = measure_readers(options, folder)
    if options.docs:
        write_docs(results)
    return results, reader_tables(results)


def main() -> None:
    options = parse_options()
    report: Result = {"version": 1, "processor": processor(), "rounds": options.rounds}
    groups = {None: ["readers", "writers"], "tracers": ["writers", "live"]}
    for name in groups.get(options.suite, [options.suite]):
        with tempfile.TemporaryDirectory(dir=options.build) as folder:
            report[name], tables = measure(name, options, Path(folder))
        if not options.json:
            method = (
                "one count each" if name == "reading" else f"median (range) of {options.rounds}"
            )
            print(f"{name} on {report['processor']}: {method}")
            for table in tables:
                print_table(table)
    if options.json:
        print(json.dumps(report, indent=1))


main()
