"""Groups crashes by their cause, and minimises one of each group."""
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import processes
from engines import LIMITS, SANITIZER_OPTIONS
from project import to_hex
from store import files_in

MOST_TRIES = 400
UNREPEATED = "failed in the engine, but not when run alone"
RUNTIME_FRAME = re.compile("__|fuzzer::|(mem|str)[a-z]+$|(m|c|re)alloc$|free$|abort$|raise$")


@dataclass
class Group:
    cause: str
    count: int
    program: Path
    smallest: Path


def cause_in(output):
    """The property that failed; or the sanitizer's verdict and the first function of ours."""
    failed = re.search("^property failed: .*", output, re.MULTILINE)
    if failed:
        return failed[0]
    verdict = re.search(r"runtime error: ([a-z -]*[a-z])|ERROR: LeakSanitizer: (.*)|"
                        r"SUMMARY: \w+: ([a-zA-Z-]+(?: signal)?)", output)
    kind = verdict[verdict.lastindex] if verdict else "crash"
    if kind in ("timeout", "out-of-memory"):
        return kind
    frames = re.findall(r"#\d+ 0x\w+ in (\S+)", output)
    ours = [name for name in frames if not RUNTIME_FRAME.match(name)]
    return f"{kind} in {ours[0]}" if ours else kind


def cause_of(program, path):
    """None if the input passes."""
    status, output = processes.run([program, *LIMITS, path], SANITIZER_OPTIONS)
    return None if status == 0 else cause_in(output)


def shrink(content: bytes, still_fails: Callable[[bytes], bool]) -> bytes:
    """Removes ever shorter pieces. Their lengths are powers of two, to keep words aligned."""
    tries = 0
    length = 1 << len(content).bit_length()
    while length := length // 2:
        for start in reversed(range(0, len(content), length)):
            if (tries := tries + 1) > MOST_TRIES:
                return content
            shorter = content[:start] + content[start + length:]
            if shorter and still_fails(shorter):
                content = shorter
    return content


def minimise(store, target, group):
    """libFuzzer's own minimiser is random, and may slip to another fault on its way down."""
    work = store.new_work(target.name, "minimise")

    def still_fails(content: bytes) -> bool:
        (work / "input").write_bytes(content)
        return cause_of(group.program, work / "input") == group.cause

    engine = group.smallest.name.split("-")[0]
    smallest = shrink(group.smallest.read_bytes(), still_fails)
    group.smallest = store.add_crash(target.name, engine, smallest)
    shutil.rmtree(work)


def triage(project, store, target, fresh):
    """Returns the groups. A crash that passes now, unless it is `fresh`, joins the corpus."""
    groups = {}
    for path in sorted(store.crashes(target.name), key=lambda path: path.stat().st_size):
        program = project.program("msan" if path.name.startswith("msan") else "libfuzzer", target)
        cause = cause_of(program, path) or (UNREPEATED if path.name in fresh else None)
        if cause:
            groups.setdefault(cause, Group(cause, 0, program, path)).count += 1
        else:
            store.add_input(target.name, path.read_bytes())
            path.unlink()
    reports = store.folder("reports", target.name)
    for path in files_in(reports):
        path.unlink()
    for group in groups.values():
        if group.cause not in (UNREPEATED, "timeout"):
            minimise(store, target, group)
        readable = to_hex(group.smallest.read_bytes(), f"{target.name}: {group.cause}")
        store.write(reports / f"{group.smallest.name}.hex", readable.encode())
    return list(groups.values())
