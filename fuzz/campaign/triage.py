"""Groups crashes by their cause, and minimises one of each group."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import processes
from engines import LIMITS, SANITIZER_OPTIONS
from project import Project, Target, to_hex
from store import Store, files_in

MOST_TRIES = 400
BIG_ENDIAN_MAGIC = bytes.fromhex("0016547846040010")
UNREPEATED = "failed in the engine, but not when run alone"
RUNTIME_FRAME = re.compile("__|fuzzer::|(mem|str)[a-z]+$|(m|c|re)alloc$|free$|abort$|raise$")


@dataclass
class Group:
    cause: str
    count: int
    program: Path
    smallest: Path


def cause_in(output: str) -> str:
    """The property that failed; or the sanitizer's verdict and the first function of ours."""
    failed = re.search("^property failed: .*", output, re.MULTILINE)
    if failed:
        return failed[0]
    verdict = re.search(
        r"runtime error: ([a-z -]*[a-z])|ERROR: LeakSanitizer: (.*)|"
        r"SUMMARY: \w+: ([a-zA-Z-]+(?: signal)?)",
        output,
    )
    kind = verdict[verdict.lastindex or 0] if verdict else "crash"
    if kind in ("timeout", "out-of-memory"):
        return kind
    frames = re.findall(r"#\d+ 0x\w+ in (\S+)", output)
    ours = [name for name in frames if not RUNTIME_FRAME.match(name)]
    return f"{kind} in {ours[0]}" if ours else kind


def cause_of(program: Path, path: Path) -> str | None:
    """None if the input passes."""
    status, output = processes.run([program, *LIMITS, path], SANITIZER_OPTIONS)
    return None if status == 0 else cause_in(output)


def pieces_of(content: bytes, length: int) -> list[bytes]:
    return [content[start : start + length] for start in range(0, len(content), length)]


def records_of(trace: bytes) -> list[bytes]:
    """By the size fields alone. A wrong split only wastes tries."""
    big_endian = trace.startswith(BIG_ENDIAN_MAGIC)
    records = []
    while trace:
        header = int.from_bytes(trace[:8], "big" if big_endian else "little")
        length = 8 * max(header >> 4 & 0xFFF, 1)
        records.append(trace[:length])
        trace = trace[length:]
    return records


def shrink(content: bytes, is_trace: bool, still_fails: Callable[[bytes], bool]) -> bytes:
    """Removes ever shorter pieces, whose lengths are powers of two to keep words aligned."""
    powers = reversed(range(len(content).bit_length()))
    splits: list[Callable[[bytes], list[bytes]]] = [
        partial(pieces_of, length=1 << power) for power in powers
    ]
    if is_trace:
        splits.insert(0, records_of)
    tries = 0
    for split in splits:
        pieces = split(content)
        for index in reversed(range(len(pieces))):
            if (tries := tries + 1) > MOST_TRIES:
                return content
            shorter = b"".join(pieces[:index] + pieces[index + 1 :])
            if shorter and still_fails(shorter):
                content = shorter
                del pieces[index]
    return content


def minimise(store: Store, target: Target, group: Group) -> None:
    """libFuzzer's own minimiser is random, and may slip to another fault on its way down."""
    work = store.new_work(target.name, "minimise")

    def still_fails(content: bytes) -> bool:
        (work / "input").write_bytes(content)
        return cause_of(group.program, work / "input") == group.cause

    engine = group.smallest.name.split("-")[0]
    smallest = shrink(group.smallest.read_bytes(), target.is_trace, still_fails)
    group.smallest = store.add_crash(target.name, engine, smallest)
    shutil.rmtree(work)


def triage(project: Project, store: Store, target: Target, fresh: set[str]) -> list[Group]:
    """Returns the groups. A crash that passes now, unless it is `fresh`, joins the corpus."""
    groups: dict[str, Group] = {}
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
