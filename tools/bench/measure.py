"""Running commands, and summing up what they measure."""

import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[object]


def run(command: Command, worst: int = 0) -> bytes:
    """Returns what the command printed, and ends the benchmark at a status above `worst`."""
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    if not 0 <= done.returncode <= worst:
        sys.stderr.buffer.write(done.stdout[:4000] + done.stderr[:4000])
        print(f"bench: {command[0]} ended with status {done.returncode}", file=sys.stderr)
        sys.exit(2)
    return done.stdout


def spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": statistics.median(values), "min": min(values), "max": max(values)}


def with_range(values: dict[str, float], digits: int) -> str:
    return "{median:.{0}f} ({min:.{0}f}-{max:.{0}f})".format(digits, **values)


def callgrind(
    folder: Path, command: Command, *options: str, under: Command = (), worst: int = 0
) -> list[int]:
    """The instructions in each of callgrind's dumps, in order; the last is the one at exit."""
    with tempfile.TemporaryDirectory(dir=folder) as dumps:
        out = Path(dumps, "out")
        run(
            [
                *under,
                "valgrind",
                "--tool=callgrind",
                f"--callgrind-out-file={out}",
                *options,
                *command,
            ],
            worst,
        )
        parts = sorted(Path(dumps).glob("out.*"), key=lambda path: int(path.suffix[1:]))
        return [
            int(re.findall(rb"^totals: (\d+)", path.read_bytes(), re.MULTILINE)[0])
            for path in [*parts, out]
        ]
