"""The benchmark of the writer's calls, beside barectf."""

import json
from pathlib import Path
from typing import Any

from measure import Command, callgrind, run, spread, with_range

Case = dict[str, Any]


def command_for(build: Path, folder: Path) -> Command:
    return [build / "tools/bench/bench-writers", "--scratch", folder / "trace"]


def count_cases(build: Path, folder: Path, *options: str) -> list[Case]:
    """Each case with its instructions. The difference of two lengths leaves out the preparation."""

    def count(events: int) -> list[tuple[Case, int]]:
        command = [*command_for(build, folder), *options]
        command += ["--events", events, "--rounds", 1, "--no-warm-up"]
        counts = callgrind(
            folder, command, "--toggle-collect=run_measured", "--dump-after=run_measured"
        )
        return list(zip(json.loads(run(command)), counts[:-1], strict=True))

    return [
        {**many, "instructions_per_event": (large - small) / (many["events"] - few["events"])}
        for (few, small), (many, large) in zip(count(1000), count(21000), strict=True)
    ]


def measure_writers(build: Path, events: int, rounds: int, folder: Path) -> list[Case]:
    timed: list[Case] = json.loads(
        run([*command_for(build, folder), "--events", events, "--rounds", rounds])
    )
    for case, counted in zip(timed, count_cases(build, folder), strict=True):
        case["ns_per_event"] = spread(case["ns_per_event"])
        case["instructions_per_event"] = counted["instructions_per_event"]
    return timed


def events_of(case: Case) -> str:
    return str(case["script"] or f"a complete event with {case['arguments']} arguments")


def writer_row(case: Case) -> dict[str, str]:
    return {
        "Path": case["path"],
        "Events": events_of(case),
        "Clock": "yes" if case["clock"] else "no",
        "To": case["sink"],
        "ns/event": with_range(case["ns_per_event"], 1),
        "Instructions/event": f"{case['instructions_per_event']:.1f}",
    }
