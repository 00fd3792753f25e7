"""Runs the gate for speed of docs/ci.md as it is written there: check_gate.py BUILD ROUNDS"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from check_reports import ROOT, require

# Stands for the installed library.
PACKAGE = """Name: fxttrace
Description:
Version: 0
Cflags: -Iinclude
Libs: libfxttrace.a -pthread
"""


def blocks(language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)


def shell(script: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=False)


def trial(label: str, build: str, gate: str, rounds: int, wanted: int) -> bool:
    """The gate stops at the first check that fails, so each is also run alone."""
    done = shell("set -e\n" + build)
    require(done.returncode == 0, done)
    checks = gate.splitlines()[-2:]
    statuses: list[list[int]] = []
    changes: list[float] = []
    for _ in range(rounds):
        whole, lint, diff = (shell(script) for script in (gate, *checks))
        statuses.append([whole.returncode, lint.returncode, diff.returncode])
        changes += map(float, re.findall(r"([-+][\d.]+)% +300 -> 300", diff.stdout))
    right = [column.count(wanted) for column in zip(*statuses, strict=True)]
    medians = f"; frame's median {min(changes):+}% to {max(changes):+}%" if changes else ""
    print(
        f"{label}: status {wanted} in {right[0]} of {rounds} rounds "
        f"(fxtlint {right[1]}, diff {right[2]}){medians}"
    )
    return right == [rounds] * 3


def main(folder: Path, rounds: int) -> int:
    programs = [folder / "tools/fxtlint", folder / "tools/fxttool", os.environ["PATH"]]
    os.environ["PATH"] = os.pathsep.join(map(str, programs))
    build, gate = blocks("sh")
    slower = build.replace("-o new", "-DPERCENT=130 -o new")
    mistyped = gate.replace("app -o new.fxt", "apps -o new.fxt")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["PKG_CONFIG_PATH"] = scratch
        os.symlink(ROOT / "golden/trace/include", "include")
        os.symlink(folder / "golden/trace/libfxttrace.a", "libfxttrace.a")
        Path("fxttrace.pc").write_text(PACKAGE)
        Path("app.c").write_text(blocks("c")[0])
        results = [
            trial("unchanged", build, gate, rounds, 0),
            trial("30% slower", slower, gate, rounds, 1),
            trial("mistyped category", build, mistyped, rounds, 1),
        ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2])))
