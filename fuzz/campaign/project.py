"""The fuzz targets, their seeds and their programs."""

import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REGRESSIONS = "fuzz/regressions/*.hex"
MOST_SEED_BYTES = 4096


class Trouble(Exception):
    """The campaign cannot do its job."""


@dataclass(frozen=True)
class Target:
    name: str
    is_trace: bool
    libc_only: bool
    seed_patterns: tuple[str, ...]


def from_hex(text: str) -> bytes:
    return bytes.fromhex(re.sub("#.*", "", text))


def to_hex(content: bytes, comment: str) -> str:
    words = (content[at : at + 8].hex(" ") for at in range(0, len(content), 8))
    return "\n".join([f"# {comment}", *words, ""])


class Project:
    root = ROOT
    afl_mutator = ROOT / "build-release/fuzz/afl-mutator.so"
    dictionary = ROOT / "fuzz/fxt.dict"

    def targets(self) -> dict[str, Target]:
        lines = (self.root / "fuzz/targets.txt").read_text(encoding="utf-8").splitlines()
        rows = [line.split() for line in lines if not line.startswith("#")]
        return {
            row[0]: Target(row[0], row[1] == "trace", row[2] == "libc", tuple(row[3:]))
            for row in rows
        }

    def seeds(self, target: Target) -> list[bytes]:
        """The contents of each. Large ones would slow every mutation down."""
        paths = sorted(self.root.glob(REGRESSIONS))
        for pattern in target.seed_patterns:
            matches = sorted(self.root.glob(pattern))
            if not matches:
                raise Trouble(f"no seed of {target.name} matches {pattern}")
            paths += matches
        contents = (
            from_hex(path.read_text(encoding="utf-8"))
            if path.suffix == ".hex"
            else path.read_bytes()
            for path in paths
        )
        return [content for content in contents if 0 < len(content) <= MOST_SEED_BYTES]

    def program(self, engine: str, target: Target) -> Path:
        return self.root / f"build-fuzz-{engine}/fuzz/fuzz-{target.name}"

    def build(self, engine: str, targets: Iterable[Target]) -> None:
        command = [
            str(self.root / "fuzz/campaign/build.sh"),
            engine,
            *(each.name for each in targets),
        ]
        if subprocess.run(command, check=False).returncode != 0:
            raise Trouble(f"the targets could not be built for {engine}")
