"""The benchmark of live tracing, beside LTTng-UST."""

import contextlib
import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import Command, callgrind, run, spread, with_range

OURS = ("duration", "instant", "arguments", "duration_off", "instant_off")
LTTNG = ("lttng_duration", "lttng_instant")
TURNS = 4_000_000
LTTNG_TURNS = 500_000
STREAMED = 100_000_000
PACED_SECONDS = 10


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

    def time(self, case: str, threads: int) -> dict[str, float]:
        if case in LTTNG:
            return dict(json.loads(run([self.program, case, threads, LTTNG_TURNS])))
        times = json.loads(run([*self.record("circular"), self.program, case, threads, TURNS]))
        return {**times, "dropped": self.dropped() / (threads * TURNS)}

    def instructions(self, case: str) -> float:
        """The difference between two lengths leaves out the first calls."""
        few, many = (
            callgrind(
                self.folder,
                [self.program, case, 1, turns],
                "--toggle-collect=run_measured",
                under=self.record("circular"),
            )[-1]
            for turns in (100_000, 600_000)
        )
        return (many - few) / 500_000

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
    cases = [(case, threads) for case in OURS + LTTNG for threads in (1, 2)]
    with lttng_session(folder):
        # They take turns, so that a change in load hits them alike.
        times = [[bench.time(*case) for case in cases] for _ in range(rounds + 1)][1:]
    loop = bench.instructions("empty")
    costs = [
        {
            "case": case,
            "threads": threads,
            "instructions": bench.instructions(case) - loop
            if case in OURS and threads == 1
            else None,
            **{key: spread([sample[key] for sample in column]) for key in column[0]},
        }
        for (case, threads), column in zip(cases, zip(*times, strict=True), strict=True)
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
            "Case": cost["case"],
            "Threads": str(cost["threads"]),
            "Wall ns": with_range(cost["wall_ns"], 1),
            "CPU ns": with_range(cost["cpu_ns"], 1),
            "Dropped": f"{cost['dropped']['median']:.1%}" if "dropped" in cost else "",
            "Instructions": "" if cost["instructions"] is None else f"{cost['instructions']:.1f}",
        }
        for cost in result["costs"]
    ]
    return [costs, [{key: str(value) for key, value in row.items()} for row in result["streams"]]]
