"""Runs one engine on one target for a while, and prunes a corpus."""

import math
import re
import time
from dataclasses import dataclass
from pathlib import Path

import processes
from project import MOST_SEED_BYTES, Project, Target, Trouble
from status import LIBFUZZER_LOG
from store import SliceResult, Store, files_in

TIMEOUT_SECONDS = 25
MOST_RESTARTS = 5
LIMITS = (f"-timeout={TIMEOUT_SECONDS}", "-rss_limit_mb=2560")
SANITIZER_OPTIONS = {
    # A small quarantine stays in the cache, and still outlasts one input.
    "ASAN_OPTIONS": "quarantine_size_mb=16:malloc_context_size=5:handle_abort=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
AFL_OPTIONS = {
    "ASAN_OPTIONS": "quarantine_size_mb=16:malloc_context_size=0:abort_on_error=1:symbolize=0:"
    "detect_leaks=0",
    "UBSAN_OPTIONS": "abort_on_error=1:symbolize=0",
    **dict.fromkeys(
        (
            "AFL_NO_UI",
            "AFL_NO_AFFINITY",
            "AFL_SKIP_CPUFREQ",
            "AFL_FAST_CAL",
            "AFL_NO_STARTUP_CALIBRATION",
            "AFL_DISABLE_TRIM",
            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
        ),
        "1",
    ),
}


@dataclass(frozen=True)
class Slice:
    target: Target
    engine: str  # "msan" is libFuzzer too
    seconds: int
    until_crash: bool = False
    seed: int = 0  # 0 lets the engine choose
    most_runs: int = -1


def engine_failed(name: str, target: Target, output: str) -> Trouble:
    return Trouble(f"{name} failed on {target.name}:\n{output[-2000:]}")


def run_libfuzzer(project: Project, store: Store, piece: Slice) -> tuple[int, dict[Path, Path]]:
    """It stops at a crash, so it is started again. Returns the runs and the crashes."""
    target = piece.target
    deadline = time.monotonic() + piece.seconds
    runs, crashes = 0, {}
    for _ in range(MOST_RESTARTS):
        work = store.new_work(target.name, piece.engine)
        command = [
            project.program(piece.engine, target),
            *LIMITS,
            f"-artifact_prefix={work}/",
            f"-max_total_time={max(1, math.ceil(deadline - time.monotonic()))}",
            f"-max_len={MOST_SEED_BYTES}",
            "-len_control=20",
            f"-seed={piece.seed}",
            f"-runs={piece.most_runs}",
            "-print_final_stats=1",
            "-entropic=0",
        ]  # that schedule's bookkeeping takes a third of the time
        if target.is_trace:
            command.append(f"-dict={project.dictionary}")
        status, output = processes.run(
            [*command, store.corpus(target.name)], SANITIZER_OPTIONS, work / LIBFUZZER_LOG
        )
        runs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", output)))
        found = store.harvest(work)
        if status != 0 and not found:
            raise engine_failed("libFuzzer", target, output)
        crashes.update(found)
        if status == 0 or piece.until_crash or time.monotonic() >= deadline:
            break
    return runs, crashes


def run_afl(project: Project, store: Store, piece: Slice) -> tuple[int, dict[Path, Path]]:
    target = piece.target
    work = store.new_work(target.name, "afl")
    command = [
        "afl-fuzz",
        "-i",
        store.corpus(target.name),
        "-o",
        work,
        "-V",
        piece.seconds,
        "-t",
        5000,
        "-G",
        MOST_SEED_BYTES,
    ]
    environment = dict(AFL_OPTIONS)
    if piece.until_crash:
        environment["AFL_BENCH_UNTIL_CRASH"] = "1"
    if target.is_trace:
        command += ["-x", project.dictionary]
        environment["AFL_CUSTOM_MUTATOR_LIBRARY"] = str(project.afl_mutator)
    status, output = processes.run([*command, "--", project.program("afl", target)], environment)
    statistics = work / "default/fuzzer_stats"
    if status != 0 or not statistics.exists():
        raise engine_failed("AFL++", target, output)
    if "Persistent mode binary detected" not in output:
        raise engine_failed("AFL++'s persistent mode", target, output)
    runs = re.search(r"execs_done *: (\d+)", statistics.read_text(encoding="utf-8"))
    if not runs:
        raise engine_failed("AFL++'s statistics", target, output)
    return int(runs[1]), store.harvest(work)


def run_slice(project: Project, store: Store, piece: Slice) -> SliceResult:
    """For a worker process. `sure` leaves out what a busy machine can cause."""
    cpu_before = processes.children_cpu_seconds()
    runs, crashes = (run_afl if piece.engine == "afl" else run_libfuzzer)(project, store, piece)
    sure = [
        kept.name
        for kept, found in crashes.items()
        if found.parent.name != "hangs" and not found.name.startswith("timeout-")
    ]
    return {
        "target": piece.target.name,
        "engine": piece.engine,
        "runs": runs,
        "crashes": sure,
        "cpu_seconds": round(processes.children_cpu_seconds() - cpu_before, 2),
    }


def prune(project: Project, store: Store, target: Target) -> None:
    """Keeps the smallest inputs that give the same coverage. No engine may be running on it."""
    corpus = store.corpus(target.name)
    work = store.new_work(target.name, "libfuzzer")
    kept = work / "kept"
    kept.mkdir()
    status, output = processes.run(
        [
            project.program("libfuzzer", target),
            *LIMITS,
            "-merge=1",
            f"-artifact_prefix={work}/",
            f"-merge_control_file={work}/control",
            kept,
            corpus,
        ],
        SANITIZER_OPTIONS,
    )
    if status != 0:
        raise engine_failed("pruning", target, output)
    names = {path.name for path in files_in(kept)}
    for path in files_in(kept):
        store.add_input(target.name, path.read_bytes())
    store.harvest(work)
    for path in files_in(corpus):
        if path.name not in names:
            path.unlink()
