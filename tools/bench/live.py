"""The benchmark of live tracing, beside LTTng-UST."""

import contextlib
import functools
import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import Command, callgrind, run, spread, with_range

# Each case of bench-live: its label, and the events in one turn.
OURS = {
    "duration": ("a scoped duration", 1),
    "arguments": ("a scoped duration with two numbers", 1),
    "instant": ("an instant", 1),
    "flow": ("a flow event, whose time is ordered", 1),
    "numbers": ("an instant with three numbers", 1),
    "text": ("an instant with a string of 16 bytes", 1),
    "dynamic": ("an instant with a name made at run time", 1),
    "mix": ("a request's mix", 10),
    "duration_off": ("a scoped duration, category off", 1),
    "instant_off": ("an instant, category off", 1),
}
LTTNG = "lttng_"
# Two processes share no memory, so they show what the machine alone takes from two threads.
ONE_THREAD, TWO_THREADS, TWO_PROCESSES = LOADS = ("one thread", "two threads", "two processes")
EVENTS = 3_000_000
LTTNG_EVENTS = 300_000
COUNTED = 400_000
STREAMED = 100_000_000
PACED_SECONDS = 10


def has_counter() -> bool:
    source = Path("/sys/devices/system/clocksource/clocksource0/current_clocksource")
    return source.exists() and source.read_text() == "tsc\n"


class Bench:
    def __init__(self, build: Path, folder: Path) -> None:
        self.fxttool = build / "tools/fxttool/fxttool"
        self.fxtlint = build / "tools/fxtlint/fxtlint"
        self.program = build / "tools/bench/bench-live"
        self.folder = folder
        self.trace = folder / "trace.fxt"
        self.stats = folder / "stats.json"

    def record(self, mode: str) -> Command:
        return [
            self.fxttool,
            "record",
            "--categories",
            "on",
            "--buffering-mode",
            mode,
            "--buffer-size",
            4,
            "--format=json",
            "--report",
            self.stats,
            "-o",
            self.trace,
            "--",
        ]

    def dropped(self) -> int:
        providers = json.loads(self.stats.read_text())["providers"]
        return sum(int(provider["records_dropped"]) for provider in providers)

    def time(self, case: str, load: str) -> dict[str, float]:
        """Nanoseconds for each event on the slowest thread."""
        is_ours = case in OURS
        per_turn = OURS[case.removeprefix(LTTNG)][1]
        turns = (EVENTS if is_ours else LTTNG_EVENTS) // per_turn
        command: Command = [self.program, case, 2 if load == TWO_THREADS else 1, turns]
        if load == TWO_PROCESSES:
            processors = sorted(os.sched_getaffinity(0))
            script = f'taskset -c {processors[0]} "$@" & taskset -c {processors[-1]} "$@"; wait'
            command = ["sh", "-c", script, "sh", *command]
        lines = run([*self.record("circular"), *command] if is_ours else command).splitlines()
        times = {
            key: max(json.loads(line)[key] for line in lines) / per_turn
            for key in ("wall_ns", "cpu_ns")
        }
        written = turns * per_turn * (1 if load == ONE_THREAD else 2)
        return {**times, "dropped": self.dropped() / written} if is_ours else times

    def count(self, case: str, turns: int) -> int:
        return callgrind(
            self.folder,
            [self.program, case, 1, turns],
            "--toggle-collect=run_measured",
            under=self.record("circular"),
        )[-1]

    @functools.cached_property
    def loop_instructions(self) -> float:
        return self.count("empty", COUNTED) / COUNTED

    def instructions(self, case: str) -> float:
        """For each event, without the loop. The first calls add less than a tenth."""
        per_turn = OURS[case][1]
        turns = COUNTED // per_turn
        return (self.count(case, turns) / turns - self.loop_instructions) / per_turn

    def stream(self, threads: int, turns: int, per_second: int) -> dict[str, Any]:
        run([*self.record("streaming"), self.program, "duration", threads, turns, per_second])
        run([self.fxtlint, "--quiet", self.trace])
        kinds = json.loads(run([self.fxttool, "stats", "--format", "json", self.trace]))["kinds"]
        kept = sum(row["records"] for row in kinds["rows"] if row["name"] == "duration_complete")
        if kept + self.dropped() != threads * turns:
            raise SystemExit(
                f"bench: {kept} kept and {self.dropped()} dropped of {threads * turns}"
            )
        return {
            "threads": threads,
            "per_second": per_second,
            "written": threads * turns,
            "kept": kept,
            "dropped": self.dropped(),
        }


@contextlib.contextmanager
def lttng_session(folder: Path) -> Iterator[None]:
    """A daemon of its own, and a ring of 4 MiB for each processor that is never written out."""
    os.environ["LTTNG_HOME"] = str(folder)
    with subprocess.Popen(["lttng-sessiond", "--no-kernel", "--quiet"]) as daemon:
        try:
            while subprocess.run(
                ["lttng", "-n", "list"], capture_output=True, check=False
            ).returncode:
                if daemon.poll() is not None:
                    break
                time.sleep(0.1)
            if daemon.poll() is not None:
                raise SystemExit("bench: lttng-sessiond did not start; is another one running?")
            for words in (
                "create bench --snapshot --no-output",
                "enable-channel -u --subbuf-size 1M --num-subbuf 4 ring",
                "enable-event -u -c ring bench:*",
                "start",
            ):
                run(["lttng", "-n", *words.split()])
            yield
        finally:
            daemon.terminate()


def measure_live(build: Path, rounds: int, folder: Path) -> dict[str, Any]:
    bench = Bench(build, folder)
    cases = []
    for case in OURS:
        cases += [(case, load) for load in (LOADS[:1] if case.endswith("_off") else LOADS)]
        cases += [] if case.endswith("_off") else [(LTTNG + case, load) for load in LOADS[:2]]
    with lttng_session(folder):
        # They take turns, so that a change in load hits them alike.
        times = [[bench.time(*case) for case in cases] for _ in range(rounds + 1)][1:]
    costs = [
        {
            "case": case,
            "threads": 1 if load == ONE_THREAD else 2,
            "processes": 2 if load == TWO_PROCESSES else 1,
            "load": load,
            "instructions": bench.instructions(case)
            if case in OURS and load == ONE_THREAD
            else None,
            **{key: spread([sample[key] for sample in column]) for key in column[0]},
        }
        for (case, load), column in zip(cases, zip(*times, strict=True), strict=True)
    ]
    return {
        "costs": costs,
        "streams": [
            bench.stream(1, STREAMED, 0),
            bench.stream(1, PACED_SECONDS * 1_000_000, 1_000_000),
        ],
    }


def live_tables(result: dict[str, Any]) -> list[list[dict[str, str]]]:
    costs = [
        {
            "Event": OURS[cost["case"].removeprefix(LTTNG)][0],
            "Tracer": "libfxttrace" if cost["case"] in OURS else "LTTng-UST",
            "Load": cost["load"],
            "Wall ns": with_range(cost["wall_ns"], 1),
            "CPU ns": with_range(cost["cpu_ns"], 1),
            "Dropped": f"{cost['dropped']['median']:.1%}" if "dropped" in cost else "",
            "Instructions": "" if cost["instructions"] is None else f"{cost['instructions']:.1f}",
        }
        for cost in result["costs"]
    ]
    return [costs, [{key: str(value) for key, value in row.items()} for row in result["streams"]]]
