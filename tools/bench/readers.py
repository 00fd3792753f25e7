"""Times fxtlint beside cat, the decompressors and other readers, and counts its instructions."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from measure import Command, callgrind, run, spread

WORKLOADS = ("dense", "mixed", "inline")
# Other readers hold a whole trace in memory, and are slow. The smaller size gives their start-up.
PEER_SIZES = ("64K", "4M")
WITHOUT_AVX2 = ("env", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2")
DECOMPRESSORS = {b"\x1f\x8b": "gzip", b"\x28\xb5": "zstd"}
Result = dict[str, Any]


def seconds(command: Command, source: Path | str = os.devnull) -> tuple[float, float, int]:
    """CPU time, wall time and exit status. The output is thrown away."""
    start = time.perf_counter()
    child = os.posix_spawnp(
        str(command[0]),
        list(map(str, command)),
        os.environ,
        file_actions=[
            (os.POSIX_SPAWN_OPEN, 0, str(source), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),
        ],
    )
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - start
    return usage.ru_utime + usage.ru_stime, wall, os.waitstatus_to_exitcode(status)


def speeds(commands: dict[str, Command], size: int, rounds: int) -> Result:
    """MB/s of each command. They take turns, so that a change in load hits them alike."""
    times = [[seconds(command) for command in commands.values()] for _ in range(rounds + 1)]
    results = {}
    for name, column in zip(commands, zip(*times[1:], strict=True), strict=True):
        worst = 1 if name.startswith("fxt") else 0  # a given trace may have faults
        if any(not 0 <= status <= worst for _, _, status in column):
            sys.exit(f"bench: {name} failed")
        results[name] = {
            "mb_per_cpu_second": spread([size / 1e6 / max(cpu, 1e-6) for cpu, _, _ in column]),
            "mb_per_wall_second": spread([size / 1e6 / wall for _, wall, _ in column]),
        }
    return results


def generate(build: Path, workload: str, size: str, seed: int, trace: Path) -> Path:
    maker = build / "tools/bench/make-workload"
    run([maker, "--workload", workload, "--size", size, "--seed", seed, "--output", trace])
    return trace


def counted_traces(
    build: Path, workload: str, seed: int, folder: Path, size: str = "16M"
) -> tuple[Path, Path]:
    few, many = (generate(build, workload, each, seed, folder / each) for each in ("64K", size))
    return few, many


def report_on(command: Command) -> Result:
    report: Result = json.loads(run(command, worst=1))["files"][0]
    return report


def instructions_per_record(
    build: Path, command: Command, traces: tuple[Path, Path], under: Command = ()
) -> float:
    """The difference between two traces leaves out the start-up."""
    fxtlint = build / "tools/fxtlint/fxtlint"
    few, many = (report_on([fxtlint, "--format", "json", trace])["records"] for trace in traces)
    small, large = (
        callgrind(traces[0].parent, [*command, trace], under=under, worst=1)[-1] for trace in traces
    )
    return float((large - small) / max(many - few, 1))


def instruction_counts(build: Path, traces: tuple[Path, Path]) -> Result:
    command = [build / "tools/fxtlint/fxtlint"]
    return {
        "instructions_per_record": instructions_per_record(build, command, traces),
        "instructions_without_avx2": instructions_per_record(build, command, traces, WITHOUT_AVX2),
    }


def peer_commands(options: argparse.Namespace) -> dict[str, Command]:
    """Each reads a trace from standard input, and prints nothing."""
    engine = Path(__file__).parents[2] / "conformance/adapters/perfetto/engine.js"
    load = (
        "const [, engine, folder] = process.argv;"
        "require(engine).startEngine(folder).then((e) => e.load(fs.readFileSync(0)))"
    )
    parse = "import sys, fxt.reader; fxt.reader.parse_records(sys.stdin.buffer)"
    built = options.build.parent / "build-adapters"
    known: dict[str, tuple[str, Command]] = {
        "go": ("Go fxt", [built / "go/parse"]),
        "python": ("Python fxt", [built / "python/bin/python", "-c", parse]),
        "perfetto": ("Perfetto, WebAssembly", ["node", "-e", load, engine, built / "perfetto"]),
    }
    return dict(known[name] for name in options.peer)


def peer_speeds(options: argparse.Namespace, small: Path, large: Path) -> Result:
    """One run each. A peer that refuses the trace has None."""
    megabytes = (large.stat().st_size - small.stat().st_size) / 1e6
    results: Result = {}
    for name, command in peer_commands(options).items():
        before, after = seconds(command, small), seconds(command, large)
        cpu, wall = after[0] - before[0], after[1] - before[1]
        results[name] = None
        if after[2] == 0 and min(cpu, wall) > 0:
            results[name] = {
                "mb_per_cpu_second": spread([megabytes / cpu]),
                "mb_per_wall_second": spread([megabytes / wall]),
            }
    return results


def write_output(command: Command, path: Path, worst: int = 0) -> Path:
    with path.open("wb") as output:
        done = subprocess.run(list(map(str, command)), stdout=output, check=False)
    if not 0 <= done.returncode <= worst:
        sys.exit(f"bench: {command[0]} ended with status {done.returncode}")
    return path


def measure_trace(options: argparse.Namespace, trace: Path, sample: Path) -> Result:
    """`sample` is the trace itself, or a shorter one like it for the commands that are slow."""
    fxtlint = options.build / "tools/fxtlint/fxtlint"
    fxttool = options.build / "tools/fxttool/fxttool"
    peak = trace.with_name("peak")
    # A child of Python would inherit Python's peak.
    report = report_on(
        ["time", "-qf", "%M", "-o", peak, fxtlint, "--notes", "--format=json", trace]
    )
    commands: dict[str, Command] = {
        "cat": ["cat", trace],
        "fxtlint": [fxtlint, trace],
        "fxttool recover": [fxttool, "recover", trace],
    }
    for tool in ("zstd", "gzip"):
        packed = write_output([tool, "-1", "-c", trace], trace.with_name(f"packed-{tool}"))
        commands[f"{tool} -dc"] = [tool, "-dc", packed]
        commands[f"fxtlint on {tool}"] = [fxtlint, packed]
    size = trace.stat().st_size
    dump = [fxttool, "dump", sample]
    json_size = write_output(dump, trace.with_name("dump"), worst=1).stat().st_size
    return {
        "bytes": size,
        "records": report["records"],
        "findings": len(report["findings"]),
        "peak_kib": int(peak.read_text()),
        "speeds": speeds(commands, size, options.rounds),
        "dump": speeds({"fxttool dump": dump}, json_size, options.rounds)["fxttool dump"],
    }


def measure_workload(options: argparse.Namespace, folder: Path, name: str) -> Result:
    trace, small, large = (
        generate(options.build, name, size, options.seed, folder / f"{place}.fxt")
        for place, size in enumerate((options.size, *PEER_SIZES))
    )
    result = measure_trace(options, trace, large)
    if result["findings"]:
        sys.exit(f"bench: the workload {name} has a finding")
    result["speeds"] |= peer_speeds(options, small, large)
    result |= instruction_counts(
        options.build, counted_traces(options.build, name, options.seed, folder)
    )
    return {"workload": name, **result}


def given_traces(options: argparse.Namespace, folder: Path, given: Path) -> tuple[Path, Path]:
    """A trace that shows the start-up, and the given one without its compression."""
    trace = folder / "0.fxt"
    with given.open("rb") as file:
        tool = DECOMPRESSORS.get(file.read(2))
    if tool:
        write_output([tool, "-dc", given.resolve()], trace)
    else:
        shutil.copyfile(given, trace)
    return generate(options.build, "dense", "16K", options.seed, folder / "1.fxt"), trace


def measure_given(options: argparse.Namespace, folder: Path, given: Path) -> Result:
    small, trace = given_traces(options, folder, given)
    result = measure_trace(options, trace, trace)
    result["speeds"] |= peer_speeds(options, small, trace)
    result |= instruction_counts(options.build, (small, trace))
    return {"workload": given.name.split(".")[0], **result}


def measure_readers(options: argparse.Namespace, folder: Path) -> list[Result]:
    results = [measure_workload(options, folder, name) for name in options.workload or WORKLOADS]
    return results + [measure_given(options, folder, path) for path in options.trace]
